import { EPSS_DAYS_KEPT } from '@trisage/backtest';
import { inBatches } from '@trisage/collections';
import { addDays, cveKey, type Day } from '@trisage/cve-model';
import type { EpssSnapshot } from '@trisage/feeds';
import { type Database, insertRows, queryOne, type Sql } from '@trisage/server/platform';
import { createHash } from 'node:crypto';
import { lockState, raiseRevision, type StoredSnapshot } from './catalog-state';
import { type EpssBlock, packEpss } from './epss-blocks';
import { noteFirstLoad } from './quiet-entries';

const FACT_BATCH = 2_000;
const BLOCK_BATCH = 500;
const SWEEP_BATCH = 5_000;

/** A snapshot's rows, ready to store. */
export interface SnapshotContent {
  entries: number;
  digest: string;
  stage(sql: Sql, snapshotId: number): Promise<void>;
}

export type NewSnapshot = Omit<StoredSnapshot, 'id'> & SnapshotContent;

export function factContent(factsByCve: Iterable<readonly [string, unknown]>): SnapshotContent {
  const rows = [...factsByCve]
    .map(([id, fact]) => ({ key: cveKey(id), fact: JSON.stringify(fact) }))
    .sort((a, b) => a.key - b.key);
  return {
    entries: rows.length,
    digest: rows.reduce((hash, { key, fact }) => hash.update(key + fact), createHash('sha256')).digest('hex'),
    async stage(sql, snapshotId) {
      for (const batch of inBatches(rows, FACT_BATCH)) {
        await insertRows(
          sql,
          'feed_fact',
          {
            snapshot_id: ['integer', () => snapshotId],
            cve_key: ['bigint', ({ key }) => key],
            fact: ['text', ({ fact }) => fact],
          },
          batch,
        );
      }
    },
  };
}

export function epssContent(snapshot: EpssSnapshot): SnapshotContent {
  const { keys, scores, percentiles } = snapshot;
  const digest = createHash('sha256').update(keys).update(scores).update(percentiles).digest('hex');
  return blockContent(() => packEpss(snapshot), { entries: keys.length, digest });
}

export function blockContent(
  blocks: () => EpssBlock[],
  { entries, digest }: Omit<SnapshotContent, 'stage'>,
): SnapshotContent {
  return {
    entries,
    digest,
    async stage(sql, snapshotId) {
      for (const batch of inBatches(blocks(), BLOCK_BATCH)) {
        await insertRows(
          sql,
          'epss_block',
          {
            snapshot_id: ['integer', () => snapshotId],
            block: ['bigint', ({ block }) => block],
            packed: ['bytea', ({ packed }) => packed],
          },
          batch,
        );
      }
    },
  };
}

/** Stages the rows out of sight, then swaps them in with one small commit. The caller holds the sync lock. */
export async function activateSnapshot(database: Database, snapshot: NewSnapshot): Promise<void> {
  const { feed, day, releasedAt, modelVersion, entries, digest } = snapshot;
  const { id } = await queryOne<{ id: number }>(
    database,
    `INSERT INTO feed_snapshot (feed, day, released_at, model_version, entries, digest)
     VALUES ($1, $2, $3, $4, $5, $6) RETURNING id`,
    [feed, day, releasedAt, modelVersion, entries, digest],
  );
  await snapshot.stage(database, id);
  await database.transaction(async (transaction) => {
    const { snapshots } = await lockState(transaction);
    const isKept = (other: StoredSnapshot): boolean =>
      other.feed !== feed ||
      (feed === 'epss' && other.day !== day && other.day >= addDays(day, -EPSS_DAYS_KEPT));
    const activeIds = [id, ...snapshots.filter(isKept).map((other) => other.id)];
    await transaction.query('UPDATE feed_snapshot SET active = (id = ANY($1))', [activeIds]);
    if (feed === 'enisa' && !snapshots.some((held) => held.feed === feed)) await noteFirstLoad(transaction);
    await raiseRevision(transaction);
  });
}

/** For a new issue of a feed whose content is the same as the last. */
export async function redateSnapshot(
  sql: Sql,
  id: number,
  day: Day,
  releasedAt: string | null,
): Promise<void> {
  await sql.query('UPDATE feed_snapshot SET day = $2, released_at = $3 WHERE id = $1', [id, day, releasedAt]);
}

/** Deletes replaced snapshots, and those that a crash left half staged. The caller holds the sync lock. */
export async function sweepSnapshots(sql: Sql): Promise<void> {
  const unused = await sql.query<{ id: number; feed: string }>(
    'SELECT id, feed FROM feed_snapshot WHERE NOT active',
  );
  for (const { id, feed } of unused) {
    const table = feed === 'epss' ? 'epss_block' : 'feed_fact';
    const deleteSome = `DELETE FROM ${table}
      WHERE ctid = ANY(ARRAY(SELECT ctid FROM ${table} WHERE snapshot_id = $1 LIMIT ${SWEEP_BATCH})) RETURNING 1`;
    while ((await sql.query(deleteSome, [id])).length === SWEEP_BATCH);
    await sql.query('DELETE FROM feed_snapshot WHERE id = $1', [id]);
  }
}
