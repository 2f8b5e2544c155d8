import {
  type CveRecord,
  type ExploitReference,
  exploitReferencesOf,
  type KevEntry,
  mergeCve,
  type SourceRecord,
} from '@trisage/cve-model';
import { type Columns, insertRows, type Sql } from '@trisage/server/platform';

/** Each publisher's latest word on one CVE. */
export interface Sources {
  key: number;
  nvd: SourceRecord | null;
  cve5: SourceRecord | null;
}

const COLUMNS: Columns<Sources> = {
  cve_key: ['bigint', ({ key }) => key],
  nvd_modified_at: ['timestamptz', ({ nvd }) => nvd?.modifiedAt],
  cve5_modified_at: ['timestamptz', ({ cve5 }) => cve5?.modifiedAt],
  nvd: ['json', ({ nvd }) => nvd],
  cve5: ['json', ({ cve5 }) => cve5],
};

export async function readSources(sql: Sql, keys: readonly number[]): Promise<Map<number, Sources>> {
  if (keys.length === 0) return new Map();
  const rows = await sql.query<{ key: number; nvd: string | null; cve5: string | null }>(
    'SELECT cve_key AS key, nvd, cve5 FROM cve_source WHERE cve_key = ANY($1)',
    [keys],
  );
  const parse = (json: string | null): SourceRecord | null =>
    json ? (JSON.parse(json) as SourceRecord) : null;
  return new Map(rows.map(({ key, nvd, cve5 }) => [key, { key, nvd: parse(nvd), cve5: parse(cve5) }]));
}

/** When each publisher last changed each CVE. It reads no text, so records that are held already cost little. */
export async function readModifiedTimes(
  sql: Sql,
  keys: readonly number[],
): Promise<Map<number, Record<SourceRecord['source'], string | null>>> {
  const rows = await sql.query<{ key: number; nvd: string | null; cve5: string | null }>(
    'SELECT cve_key AS key, nvd_modified_at AS nvd, cve5_modified_at AS cve5 FROM cve_source WHERE cve_key = ANY($1)',
    [keys],
  );
  return new Map(rows.map(({ key, ...times }) => [key, times]));
}

/** The next CVEs' source records as JSON, in order of key. `lastKey` is null at the end. */
export async function readSourceTextsAfter(
  sql: Sql,
  after: number,
  limit: number,
): Promise<{ texts: string[]; lastKey: number | null }> {
  const rows = await sql.query<{ key: number; nvd: string | null; cve5: string | null }>(
    'SELECT cve_key AS key, nvd, cve5 FROM cve_source WHERE cve_key > $1 ORDER BY cve_key LIMIT $2',
    [after, limit],
  );
  return {
    texts: rows.flatMap(({ nvd, cve5 }) => [nvd ?? [], cve5 ?? []].flat()),
    lastKey: rows.at(-1)?.key ?? null,
  };
}

export function saveSources(sql: Sql, rows: readonly Sources[]): Promise<void> {
  return insertRows(sql, 'cve_source', COLUMNS, rows, 'cve_key');
}

export function taggedExploitsOf(sources: Sources | undefined): ExploitReference[] {
  const tagged = [sources?.nvd, sources?.cve5].flatMap((source) =>
    source ? exploitReferencesOf(source) : [],
  );
  return tagged.filter(({ url }, index) => tagged.findIndex((other) => other.url === url) === index);
}

export function recordFrom(sources: Sources | undefined, kev: KevEntry | null): CveRecord | null {
  return mergeCve({ nvd: sources?.nvd, cve5: sources?.cve5, kev });
}
