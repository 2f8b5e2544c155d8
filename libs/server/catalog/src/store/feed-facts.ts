import type { ActorMatch } from '@trisage/actor-intel';
import { groupBy } from '@trisage/collections';
import type { Day, EpssScore, ExploitReference, KevEntry } from '@trisage/cve-model';
import { EXPLOITED_LIST_NAMES, type ExploitedEntry } from '@trisage/feeds';
import { type Sql } from '@trisage/server/platform';
import type { ExploitedReport } from '@trisage/tris-scoring';
import { crc32 } from 'node:zlib';
import {
  type CatalogState,
  currentSnapshot,
  earlierEpssSnapshot,
  sharedSnapshots,
  type StoredSnapshot,
} from './catalog-state';
import { blockOf, unpackEpss } from './epss-blocks';

export interface DatedEpss extends EpssScore {
  day: Day;
  modelVersion: string | null;
}

/** What the feeds that are published whole say about one CVE. */
export interface FeedFacts {
  kev: KevEntry | null;
  /** From the lists that may be passed on. */
  exploitedReports: ExploitedReport[];
  epss: DatedEpss | null;
  earlierEpss: DatedEpss | null;
  exploits: ExploitReference[];
  /** Documented use only. */
  actors: ActorMatch[];
  /** A checksum of `kev`, `exploitedReports`, `exploits` and `actors`. */
  digest: number;
}

export type FactsByKey = (key: number) => FeedFacts;

/** A row of `feed_fact`. */
export interface Listing {
  snapshot: number;
  key: number;
  fact: string;
}

/** The rows that some CVEs' facts are worked out from. The EPSS scores are by block. */
export interface StoredFacts {
  listings: Listing[];
  epss: Map<number, Buffer>;
  earlierEpss: Map<number, Buffer>;
}

export async function loadFacts(sql: Sql, state: CatalogState, keys: readonly number[]): Promise<FactsByKey> {
  return factsFrom(state, await readStoredFacts(sql, state, keys));
}

export async function readStoredFacts(
  sql: Sql,
  state: CatalogState,
  keys: readonly number[],
): Promise<StoredFacts> {
  const blocks = [...new Set(keys.map(blockOf))];
  return {
    listings: await readListings(sql, listingSnapshotIds(state), keys),
    epss: await readEpss(sql, currentSnapshot(state, 'epss'), blocks),
    earlierEpss: await readEpss(sql, earlierEpssSnapshot(state), blocks),
  };
}

export function listingSnapshotIds(state: CatalogState): number[] {
  return sharedSnapshots(state).flatMap(({ id, feed }) => (feed === 'epss' ? [] : id));
}

export function factsFrom(state: CatalogState, stored: StoredFacts): FactsByKey {
  const feeds = new Map(state.snapshots.map(({ id, feed }) => [id, feed]));
  const listings = stored.listings.map(({ snapshot, key, fact }) => ({
    key,
    fact,
    feed: feeds.get(snapshot) ?? '',
  }));
  const listed = groupBy(
    listings.sort((a, b) => (a.feed < b.feed ? -1 : 1)),
    ({ key }) => key,
  );
  const epssOf = epssFrom(currentSnapshot(state, 'epss'), stored.epss);
  const earlierEpssOf = epssFrom(earlierEpssSnapshot(state), stored.earlierEpss);

  return (key) => {
    const facts: FeedFacts = {
      kev: null,
      exploitedReports: [],
      epss: epssOf(key),
      earlierEpss: earlierEpssOf(key),
      exploits: [],
      actors: [],
      digest: 0,
    };
    for (const { feed, fact } of listed.get(key) ?? []) {
      if (feed === 'enisa') {
        const { dateAdded, copied } = JSON.parse(fact) as ExploitedEntry;
        if (copied) continue;
        facts.exploitedReports.push({ source: EXPLOITED_LIST_NAMES.enisa, dateAdded });
      } else if (feed === 'kev') facts.kev = JSON.parse(fact) as KevEntry;
      else if (feed === 'actors') facts.actors = JSON.parse(fact) as ActorMatch[];
      else facts.exploits.push(...(JSON.parse(fact) as ExploitReference[]));
      facts.digest = crc32(fact, facts.digest >>> 0) | 0;
    }
    return facts;
  };
}

async function readListings(sql: Sql, snapshotIds: number[], keys: readonly number[]): Promise<Listing[]> {
  if (snapshotIds.length === 0 || keys.length === 0) return [];
  // The range spares the planner from reading each snapshot whole for a batch of neighbours.
  const range = [keys.reduce((a, b) => Math.min(a, b)), keys.reduce((a, b) => Math.max(a, b))];
  return sql.query<Listing>(
    `SELECT snapshot_id AS snapshot, cve_key AS key, fact FROM feed_fact
     WHERE snapshot_id = ANY($1) AND cve_key = ANY($2) AND cve_key BETWEEN $3 AND $4`,
    [snapshotIds, keys, ...range],
  );
}

async function readEpss(
  sql: Sql,
  snapshot: StoredSnapshot | null,
  blocks: number[],
): Promise<Map<number, Buffer>> {
  if (!snapshot) return new Map();
  const rows = await sql.query<{ block: number; packed: Buffer }>(
    'SELECT block, packed FROM epss_block WHERE snapshot_id = $1 AND block = ANY($2)',
    [snapshot.id, blocks],
  );
  return new Map(rows.map(({ block, packed }) => [block, packed]));
}

function epssFrom(
  snapshot: StoredSnapshot | null,
  packedBlocks: ReadonlyMap<number, Buffer>,
): (key: number) => DatedEpss | null {
  if (!snapshot) return () => null;
  const { day, modelVersion } = snapshot;
  return (key) => {
    const packed = packedBlocks.get(blockOf(key));
    const found = packed && unpackEpss(packed, key);
    return found ? { score: found.score, percentile: found.percentile, day, modelVersion } : null;
  };
}
