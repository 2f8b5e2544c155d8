import type { CvssSeverity } from '@trisage/cve-model';
import { type Columns, insertRows, queryOne, type Sql } from '@trisage/server/platform';
import { type Searchable, termsOf } from './search-terms';

export interface SearchRow {
  key: number;
  /** In minutes since 1970. */
  publishedAt: number | null;
  severity: CvssSeverity | null;
  terms: Buffer;
  /** These three are null once the CVE has left the catalog. */
  score: number | null;
  cvss: number | null;
  rejected: boolean | null;
}

export type SearchedCve = Searchable & { key: number; brief: string };

export type IndexedCve = SearchedCve & { terms: Buffer };

const PAIR_BYTES = 16;

export function withTerms(cve: SearchedCve): IndexedCve {
  return { ...cve, terms: bytesOf(termsOf(cve)) };
}

/** The catalog must be locked, so that positions commit in order. */
export async function saveSearchRows(transaction: Sql, rows: readonly IndexedCve[]): Promise<void> {
  let { last: position } = await readSearchState(transaction);
  const columns: Columns<IndexedCve> = {
    cve_key: ['bigint', ({ key }) => key],
    position: ['bigint', () => ++position],
    published_at: ['timestamptz', ({ record }) => record.publishedAt],
    severity: ['text', ({ record }) => record.severity],
    terms: ['bytea', ({ terms }) => terms],
    brief: ['text', ({ brief }) => brief],
  };
  await insertRows(transaction, 'cve_search', columns, rows, 'cve_key');
}

/** The last position of the search rows, and what changes with each scoring pass. */
export function readSearchState(sql: Sql): Promise<{ last: number; scoredFor: string | null }> {
  return queryOne(
    sql,
    `SELECT scored_for AS "scoredFor", (SELECT coalesce(max(position), 0) FROM cve_search) AS last FROM catalog`,
  );
}

export function readSearchRows(sql: Sql, after: number, upTo: number): Promise<SearchRow[]> {
  return sql.query(
    `SELECT t.cve_key AS key, (date_part('epoch', published_at) / 60)::bigint AS "publishedAt",
       severity, terms, score, cvss, rejected
     FROM cve_search t LEFT JOIN LATERAL (SELECT * FROM cve_score s WHERE s.cve_key = t.cve_key LIMIT 1) s ON true
     WHERE position > $1 AND position <= $2`,
    [after, upTo],
  );
}

/** Those that a release without search stored. The keys must be rising. */
export async function unsearchableKeys(sql: Sql, keys: readonly number[]): Promise<Set<number>> {
  const rows = await sql.query<{ key: number }>(
    `SELECT unnest($1::bigint[]) AS key
     EXCEPT SELECT cve_key FROM cve_search WHERE cve_key BETWEEN $2 AND $3`,
    [keys, keys[0], keys.at(-1)],
  );
  return new Set(rows.map(({ key }) => key));
}

/** Packed into one value, which is several times quicker to read than as many rows. */
export async function readScorePairs(
  sql: Sql,
  afterKey: number,
  limit: number,
): Promise<[key: number, score: number][]> {
  const { packed } = await queryOne<{ packed: Buffer }>(
    sql,
    `SELECT coalesce(string_agg(float8send(cve_key) || float8send(score), '' ORDER BY cve_key), '') AS packed
     FROM (SELECT cve_key, score FROM cve_score WHERE cve_key > $1 ORDER BY cve_key LIMIT $2) page`,
    [afterKey, limit],
  );
  return Array.from({ length: packed.length / PAIR_BYTES }, (_, index) => [
    packed.readDoubleBE(index * PAIR_BYTES),
    packed.readDoubleBE(index * PAIR_BYTES + 8),
  ]);
}

function bytesOf(terms: Uint32Array): Buffer {
  return Buffer.from(terms.buffer, terms.byteOffset, terms.byteLength);
}
