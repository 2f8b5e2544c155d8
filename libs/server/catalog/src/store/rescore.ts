import { inBatches } from '@trisage/collections';
import type { Day } from '@trisage/cve-model';
import { type Database, type Sql } from '@trisage/server/platform';
import { TRIS_VERSION } from '@trisage/tris-scoring';
import { type CatalogState, currentSnapshot, lockState, readState, sharedSnapshots } from './catalog-state';
import { loadFacts } from './feed-facts';
import { mergeAndScore } from './record-writer';
import { readScoresAfter, saveScores, type ScoreRow, scoreRow } from './score-table';
import { unsearchableKeys } from './search-table';
import { readSources } from './source-table';

/** Short, since a sync has hundreds of steps. */
const LONGEST_PAUSE_MS = 50;
/** A lookup is several statements, and each may wait behind one page. */
const PAGE_SIZE = 500;
const MERGE_BATCH = 400;
/** The text digest by which a migration asks for a record to be merged again. */
const UNMERGED = 0;

export function needsRescore(state: CatalogState): boolean {
  return state.day !== null && state.scoredFor !== scoringBasis(state);
}

export function isScoredByOtherFormula({ scoredFor }: CatalogState): boolean {
  return scoredFor !== null && scoredFor.split(' ')[0] !== TRIS_VERSION;
}

/** Records are scored as they are stored, so a first load needs no pass over them all afterwards. */
export async function markEmptyAsScored(database: Database): Promise<void> {
  const state = await readState(database);
  if (state.lastPosition === 0)
    await database.query('UPDATE catalog SET scored_for = $1 WHERE last_position = 0', [scoringBasis(state)]);
}

/**
 * Brings every stored score up to the catalog's day and snapshots, a page at a time. The mark is set
 * last, so an interrupted pass is made again. The caller holds the sync lock. Changes are logged under the
 * catalog's day, unless `loggedOn` gives a later one.
 */
export async function rescore(
  database: Database,
  onProgress: (done: number) => void,
  loggedOn?: Day,
): Promise<void> {
  const state = await readState(database);
  const { day } = state;
  if (day === null) return;

  let done = 0;
  for (let after = -1, more = needsRescore(state); more;) {
    const keys = await database.transaction((transaction) =>
      rescorePage(transaction, day, loggedOn ?? day, after),
    );
    after = keys.at(-1) ?? after;
    more = keys.length === PAGE_SIZE;
    onProgress((done += keys.length));
    await database.giveWay(LONGEST_PAUSE_MS);
  }
  for (const keys of inBatches(await unscoredKevKeys(database, state), MERGE_BATCH)) {
    await database.transaction(async (transaction) =>
      remerge(transaction, await lockState(transaction), day, keys),
    );
  }
  await database.query('UPDATE catalog SET scored_for = $1', [scoringBasis(state)]);
}

async function rescorePage(transaction: Sql, day: Day, loggedOn: Day, after: number): Promise<number[]> {
  const state = await lockState(transaction);
  const stored = await readScoresAfter(transaction, after, PAGE_SIZE);
  const keys = stored.map(({ key }) => key);
  const factsOf = await loadFacts(transaction, state, keys);
  const unsearchable = await unsearchableKeys(transaction, keys);
  const rows: ScoreRow[] = [];
  const toRemerge: number[] = [];
  for (const row of stored) {
    const facts = factsOf(row.key);
    // A KEV entry shapes the record's text, and exploits' titles are searched.
    const hasNewText = facts.digest !== row.factsDigest;
    if (hasNewText || row.textDigest === UNMERGED || unsearchable.has(row.key)) toRemerge.push(row.key);
    else rows.push(scoreRow(row.key, day, row, row.textDigest, facts));
  }
  await saveScores(transaction, state, loggedOn, rows, new Map(stored.map((row) => [row.key, row])));
  if (toRemerge.length > 0) await remerge(transaction, state, day, toRemerge);
  return keys;
}

async function remerge(transaction: Sql, state: CatalogState, day: Day, keys: number[]): Promise<void> {
  await mergeAndScore(transaction, state, day, keys, await readSources(transaction, keys));
}

async function unscoredKevKeys(sql: Sql, state: CatalogState): Promise<number[]> {
  const rows = await sql.query<{ key: number }>(
    `SELECT cve_key AS key FROM feed_fact f
     WHERE snapshot_id = $1 AND NOT EXISTS (SELECT FROM cve_score s WHERE s.cve_key = f.cve_key) ORDER BY 1`,
    [currentSnapshot(state, 'kev')?.id],
  );
  return rows.map(({ key }) => key);
}

function scoringBasis(state: CatalogState): string {
  return [TRIS_VERSION, state.day, ...sharedSnapshots(state).map(({ id }) => id)].join(' ');
}
