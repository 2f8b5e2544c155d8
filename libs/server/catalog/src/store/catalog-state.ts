import type { Day, ExploitIndex } from '@trisage/cve-model';
import type { ExploitedList } from '@trisage/feeds';
import { queryOne, type Sql } from '@trisage/server/platform';

export type SnapshotFeed = 'kev' | 'epss' | ExploitedList | ExploitIndex;

export interface StoredSnapshot {
  id: number;
  /** `actors` is worked out from several feeds. */
  feed: SnapshotFeed | 'actors';
  day: Day;
  releasedAt: string | null;
  modelVersion: string | null;
  entries: number;
  digest: string;
}

/** Which data the catalog is answering from. */
export interface CatalogState {
  day: Day | null;
  revision: number;
  lastPosition: number;
  scoredFor: string | null;
  /** Newest first. EPSS has several, the other feeds one. */
  snapshots: StoredSnapshot[];
}

export function readState(sql: Sql): Promise<CatalogState> {
  return queryOne(
    sql,
    `SELECT day, revision, last_position AS "lastPosition", scored_for AS "scoredFor",
       (SELECT coalesce(json_agg(active ORDER BY day DESC, id DESC), '[]') FROM (
          SELECT id, feed, day, model_version AS "modelVersion", entries, digest,
            to_char(released_at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"') AS "releasedAt"
          FROM feed_snapshot WHERE active) AS active) AS snapshots
     FROM catalog`,
  );
}

/** Every write to the catalog starts here, so that writers take turns and see each other's work. */
export async function lockState(transaction: Sql): Promise<CatalogState> {
  await transaction.query('SELECT FROM catalog FOR UPDATE');
  return readState(transaction);
}

export async function wasSynced(sql: Sql): Promise<boolean> {
  return (await sql.query('SELECT FROM catalog WHERE day IS NOT NULL')).length > 0;
}

export async function raiseRevision(transaction: Sql): Promise<void> {
  await transaction.query('UPDATE catalog SET revision = revision + 1');
}

export function currentSnapshot(state: CatalogState, feed: StoredSnapshot['feed']): StoredSnapshot | null {
  return state.snapshots.find((snapshot) => snapshot.feed === feed) ?? null;
}

/** VulnCheck's list is for its token's holder, so nothing that is stored for others or passed on may use it. */
export function sharedSnapshots({ snapshots }: CatalogState): StoredSnapshot[] {
  return snapshots.filter(({ feed }) => feed !== 'vulncheck');
}

/** What a rise in EPSS is measured from. A new model shifts every score, so only the same one counts. */
export function earlierEpssSnapshot(state: CatalogState): StoredSnapshot | null {
  const [current, ...older] = state.snapshots.filter(({ feed }) => feed === 'epss');
  return older.findLast(({ modelVersion }) => modelVersion === current?.modelVersion) ?? null;
}
