import type { Day } from '@trisage/cve-model';
import type { Sql } from '@trisage/server/platform';

/** An article about a CVE, chosen by the operator. */
export interface CoverageArticle {
  title: string;
  url: string;
  published: Day;
}

export async function readCoverage(sql: Sql, keys: readonly number[]): Promise<Map<number, CoverageArticle>> {
  const rows = await sql.query<CoverageArticle & { key: number }>(
    'SELECT cve_key AS key, title, url, published FROM cve_coverage WHERE cve_key = ANY($1)',
    [keys],
  );
  return new Map(rows.map(({ key, ...coverage }) => [key, coverage]));
}

/** False when it was so already. */
export async function saveCoverage(
  sql: Sql,
  key: number,
  { title, url, published }: CoverageArticle,
): Promise<boolean> {
  const written = await sql.query(
    `INSERT INTO cve_coverage AS c VALUES ($1, $2, $3, $4) ON CONFLICT (cve_key)
     DO UPDATE SET title = $2, url = $3, published = $4 WHERE (c.title, c.url, c.published) <> ($2, $3, $4)
     RETURNING cve_key`,
    [key, title, url, published],
  );
  return written.length > 0;
}

export async function deleteCoverage(sql: Sql, key: number): Promise<boolean> {
  return (await sql.query('DELETE FROM cve_coverage WHERE cve_key = $1 RETURNING cve_key', [key])).length > 0;
}
