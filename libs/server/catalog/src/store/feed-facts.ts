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

export async function loadFacts(sql: Sql, state: CatalogState, keys: readonly number[]): Promise<FactsByKey> {
  const listed = await loadListings(sql, state, keys);
  const blocks = [...new Set(keys.map(blockOf))];
  const epssOf = await loadEpss(sql, currentSnapshot(state, 'epss'), blocks);
  const earlierEpssOf = await loadEpss(sql, earlierEpssSnapshot(state), blocks);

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

interface Listing {
  key: number;
  feed: string;
  fact: string;
}

async function loadListings(
  sql: Sql,
  state: CatalogState,
  keys: readonly number[],
): Promise<Map<number, Listing[]>> {
  const feeds = new Map(
    sharedSnapshots(state)
      .filter(({ feed }) => feed !== 'epss')
      .map(({ id, feed }) => [id, feed]),
  );
  if (feeds.size === 0 || keys.length === 0) return new Map();
  // The range spares the planner from reading each snapshot whole for a batch of neighbours.
  const range = [keys.reduce((a, b) => Math.min(a, b)), keys.reduce((a, b) => Math.max(a, b))];
  const rows = await sql.query<{ snapshot: number; key: number; fact: string }>(
    `SELECT snapshot_id AS snapshot, cve_key AS key, fact FROM feed_fact
     WHERE snapshot_id = ANY($1) AND cve_key = ANY($2) AND cve_key BETWEEN $3 AND $4`,
    [[...feeds.keys()], keys, ...range],
  );
  const listings = rows.map(({ snapshot, key, fact }) => ({ key, fact, feed: feeds.get(snapshot) ?? '' }));
  return groupBy(
    listings.sort((a, b) => (a.feed < b.feed ? -1 : 1)),
    ({ key }) => key,
  );
}

async function loadEpss(
  sql: Sql,
  snapshot: StoredSnapshot | null,
  blocks: number[],
): Promise<(key: number) => DatedEpss | null> {
  if (!snapshot) return () => null;
  const rows = await sql.query<{ block: number; packed: Buffer }>(
    'SELECT block, packed FROM epss_block WHERE snapshot_id = $1 AND block = ANY($2)',
    [snapshot.id, blocks],
  );
  const packedBlocks = new Map(rows.map(({ block, packed }) => [block, packed]));
  const { day, modelVersion } = snapshot;
  return (key) => {
    const packed = packedBlocks.get(blockOf(key));
    const found = packed && unpackEpss(packed, key);
    return found ? { score: found.score, percentile: found.percentile, day, modelVersion } : null;
  };
}
