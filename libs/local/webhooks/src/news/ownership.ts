import { findingConditions } from '@trisage/local/findings';
import type { Sql } from '@trisage/server/platform';

/** Tells which of the CVEs an owner has findings of. With no owner, all count. */
export async function ownedCves(
  sql: Sql,
  owner: string | null,
  ids: readonly string[],
): Promise<(id: string) => boolean> {
  if (owner === null || ids.length === 0) return () => true;
  const { where, values } = findingConditions({ state: 'all', owner }).given(
    ids,
    (value) => `f.cve_ids <> '{}' AND f.cve_ids && ${value}`,
  );
  const rows = await sql.query<{ id: string }>(
    `SELECT DISTINCT unnest(f.cve_ids) AS id FROM finding f ${where}`,
    values,
  );
  const owned = new Set(rows.map(({ id }) => id));
  return (id) => owned.has(id);
}
