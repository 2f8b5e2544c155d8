import { packageQueryOf, releaseKeyOf } from '@trisage/advisory-matching';
import { inBatches } from '@trisage/collections';
import { parseCpe } from '@trisage/cve-model';
import { digestOf, type NewList } from '@trisage/finding-model';
import type { Component } from '@trisage/scanner-parsers';
import { type Columns, insertRows, queryOne, rowsAsSelect, type Sql } from '@trisage/server/platform';
import type { LedgerChange } from '../ledger/ledger-change';

const ROWS_PER_STATEMENT = 1_000;

/** A list never changes, and lists that are equal are stored once. */
export interface StoredList {
  digest: string;
  componentIds: number[];
  skipped: string[];
  /** How many of its components can be looked up in each ecosystem or release. */
  releases: Record<string, number>;
}

export interface StoredComponent {
  id: number;
  /** Null if it cannot be checked, whichever advisories are loaded. */
  release: string | null;
  component: Component;
}

interface NewComponent {
  digest: string;
  component: Component;
  lookup: { package: string; release: string | null } | null;
  matchDigest: string | null;
}

const COLUMNS: Columns<NewComponent> = {
  digest: ['text', ({ digest }) => digest],
  package: ['text', ({ lookup }) => lookup?.package],
  release: ['text', ({ lookup }) => lookup?.release],
  search: [
    'text',
    ({ component: { name, purl, cpe, source } }) => [name, source?.name, purl ?? cpe].join(' ').toLowerCase(),
  ],
  product: ['text', ({ component: { cpe } }) => parseCpe(cpe ?? '')?.product.toLowerCase()],
  match_digest: ['text', ({ matchDigest }) => matchDigest],
  body: ['json', ({ component }) => component],
};

/** Outside the ledger, since nothing shows a list until an asset points to it. */
export async function saveLists(sql: Sql, change: LedgerChange, given: readonly NewList[]): Promise<void> {
  if (given.length === 0) return;
  const held = await sql.query<{ digest: string }>(
    'SELECT digest FROM component_list WHERE digest = ANY($1)',
    [given.map(({ digest }) => digest)],
  );
  const heldDigests = new Set(held.map(({ digest }) => digest));
  const lists = [...new Map(given.map((list) => [list.digest, list])).values()]
    .filter(({ digest, matches }) => matches ?? !heldDigests.has(digest))
    .map((list) => ({
      ...list,
      rows: list.components.map((component, at) => rowOf(component, list.matches?.[at]?.digest)),
    }));
  const ids = await saveComponents(
    change,
    lists.flatMap(({ rows }) => rows),
  );
  const missing = lists.filter(({ digest }) => !heldDigests.has(digest));
  if (missing.length === 0) return;
  const columns: Columns<(typeof lists)[number]> = {
    digest: ['text', ({ digest }) => digest],
    component_ids: ['integer[]', ({ rows }) => rows.map(({ digest }) => ids.get(digest))],
    body: ['json', ({ skipped, rows }) => ({ skipped, releases: countReleases(rows) })],
  };
  await change.stage((transaction) => insertRows(transaction, 'component_list', columns, missing, 'digest'));
}

function rowOf(component: Component, matchDigest: string | null = null): NewComponent {
  const query = packageQueryOf(component);
  const lookup =
    typeof query === 'string'
      ? null
      : { package: query.package, release: query.isSourceUnknown ? null : releaseKeyOf(query) };
  return { digest: digestOf(component), component, lookup, matchDigest };
}

function countReleases(rows: readonly NewComponent[]): StoredList['releases'] {
  const counts: StoredList['releases'] = {};
  for (const { lookup } of rows)
    if (lookup?.release) counts[lookup.release] = (counts[lookup.release] ?? 0) + 1;
  return counts;
}

/** Returns their ids by their digests. */
async function saveComponents(
  change: LedgerChange,
  rows: readonly NewComponent[],
): Promise<Map<string, number>> {
  const ids = new Map<string, number>();
  const byDigest = new Map(
    rows
      .toSorted((a, b) => Number(!!a.matchDigest) - Number(!!b.matchDigest))
      .map((row) => [row.digest, row]),
  );
  for (const some of inBatches([...byDigest.values()], ROWS_PER_STATEMENT)) {
    const { select, values } = rowsAsSelect(COLUMNS, some);
    const names = Object.keys(COLUMNS).join(', ');
    await change.stage(async (sql) => {
      // ON CONFLICT would use up an id for each row that is held. Only one change writes at a time.
      const saved = await sql.query<{ id: number; digest: string }>(
        `WITH given AS (${select}),
           held AS (SELECT c.id, c.digest, given.match_digest FROM given JOIN component c USING (digest)),
           marked AS (
             UPDATE component c SET match_digest = CASE WHEN c.match_digest IS NULL THEN held.match_digest ELSE '' END FROM held
             WHERE c.id = held.id AND held.match_digest IS NOT NULL AND (c.match_digest IS NULL OR c.match_digest NOT IN (held.match_digest, ''))),
           added AS (
             INSERT INTO component (${names}) SELECT * FROM given WHERE digest NOT IN (SELECT digest FROM held) RETURNING id, digest)
         SELECT id, digest FROM held UNION ALL SELECT id, digest FROM added`,
        values,
      );
      for (const { id, digest } of saved) ids.set(digest, id);
    });
  }
  return ids;
}

export async function listsByDigest(sql: Sql, digests: readonly string[]): Promise<Map<string, StoredList>> {
  if (digests.length === 0) return new Map();
  const rows = await sql.query<{ digest: string; componentIds: string; body: string }>(
    'SELECT digest, array_to_json(component_ids)::text AS "componentIds", body FROM component_list WHERE digest = ANY($1)',
    [digests],
  );
  return new Map(
    rows.map(({ digest, componentIds, body }) => [
      digest,
      { ...(JSON.parse(body) as StoredList), digest, componentIds: JSON.parse(componentIds) as number[] },
    ]),
  );
}

/** `clause` follows `FROM component`. */
export async function selectComponents(
  sql: Sql,
  clause: string,
  values: readonly unknown[],
): Promise<(StoredComponent & { matchDigest: string | null })[]> {
  const rows = await sql.query<{
    id: number;
    release: string | null;
    matchDigest: string | null;
    body: string;
  }>(`SELECT id, release, match_digest AS "matchDigest", body FROM component ${clause}`, values);
  return rows.map(({ body, ...row }) => ({ ...row, component: JSON.parse(body) as Component }));
}

export async function componentsById(sql: Sql, ids: readonly number[]): Promise<Map<number, Component>> {
  const found = new Map<number, Component>();
  for (const some of inBatches(ids, ROWS_PER_STATEMENT))
    for (const { id, component } of await selectComponents(sql, 'WHERE id = ANY($1)', [some]))
      found.set(id, component);
  return found;
}

export async function saveMatchDigests(sql: Sql, digests: ReadonlyMap<number, string>): Promise<void> {
  await sql.query(
    'UPDATE component SET match_digest = new.digest FROM unnest($1::integer[], $2::text[]) AS new (id, digest) WHERE component.id = new.id',
    [[...digests.keys()], [...digests.values()]],
  );
}

export function readMatching(sql: Sql): Promise<{ position: number; dueAssets: number[] }> {
  return queryOne(sql, 'SELECT position, due_assets AS "dueAssets" FROM component_matching');
}

/** Has the assets' lists matched again in the background. */
export async function addDueAssets(
  sql: Sql,
  assetIds: readonly number[],
  position: number | null = null,
): Promise<void> {
  await sql.query(
    `UPDATE component_matching SET position = coalesce($2, position),
       due_assets = ARRAY(SELECT DISTINCT unnest(due_assets || $1::integer[]) ORDER BY 1)`,
    [assetIds, position],
  );
}

export async function removeDueAssets(sql: Sql, assetIds: readonly number[]): Promise<void> {
  await sql.query(
    'UPDATE component_matching SET due_assets = ARRAY(SELECT unnest(due_assets) EXCEPT SELECT unnest($1::integer[]) ORDER BY 1)',
    [assetIds],
  );
}

/** Has the assets' new lists compared with the products of exploited CVEs, in the background. */
export async function addListedAssets(sql: Sql, assetIds: readonly number[]): Promise<void> {
  await sql.query('UPDATE component_matching SET listed_assets = listed_assets || $1::integer[]', [assetIds]);
}
