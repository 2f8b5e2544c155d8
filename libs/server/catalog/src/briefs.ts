import { cveIdOfKey, cveKey } from '@trisage/cve-model';
import type { Sql } from '@trisage/server/platform';
import type { Catalog } from './catalog';
import { briefOf, type CveBrief, storedBrief } from './cve-brief';
import { parseTraits, TRAITS_TEXT } from './store/brief-table';
import { type CatalogState, currentSnapshot, earlierEpssSnapshot, readState } from './store/catalog-state';
import type { CoverageArticle } from './store/coverage-table';
import { BLOCK_SIZE, blockOf } from './store/epss-blocks';
import { factsFrom, type Listing, listingSnapshotIds } from './store/feed-facts';
import { needsRescore } from './store/rescore';

interface Row {
  key: number;
  revision: number;
  basis: string;
  /** These three are null for a CVE with no record. */
  factsDigest: number | null;
  traits: string;
  text: string | null;
  listings: Listing[] | null;
  epss: Buffer | null;
  earlierEpss: Buffer | null;
  coverage: CoverageArticle | null;
}

/** The active snapshots as last seen, and the EPSS blocks read of them so far. Those never change. */
interface Known {
  state: CatalogState;
  epss: Map<number, Buffer>;
  earlierEpss: Map<number, Buffer>;
}

// Subqueries, since planning as many joins would take longer than running them. Once scoring has caught up,
// a digest of 0 says that no feed lists the CVE.
const SELECT_BRIEFS = `
  SELECT key, (SELECT revision FROM catalog),
    (SELECT concat_ws(' ', day, scored_for, (
       SELECT string_agg(id || ' ' || to_char(day, 'YYYY-MM-DD'), ' ' ORDER BY day DESC, id DESC) FROM feed_snapshot WHERE active))
     FROM catalog) AS basis,
    s.facts_digest AS "factsDigest", ${TRAITS_TEXT} AS traits,
    (SELECT brief FROM cve_search WHERE cve_key = key) AS text,
    (SELECT json_agg(json_build_object('snapshot', snapshot_id, 'key', key, 'fact', fact))
     FROM feed_fact WHERE snapshot_id = ANY($2) AND cve_key = key AND ($5 OR s.facts_digest IS DISTINCT FROM 0)) AS listings,
    (SELECT packed FROM epss_block WHERE snapshot_id = $3 AND block = key / ${BLOCK_SIZE} AND key = ANY($6)) AS epss,
    (SELECT packed FROM epss_block WHERE snapshot_id = $4 AND block = key / ${BLOCK_SIZE} AND key = ANY($6)) AS "earlierEpss",
    (SELECT json_build_object('title', title, 'url', url, 'published', published)
     FROM cve_coverage WHERE cve_key = key) AS coverage
  FROM unnest($1::bigint[]) AS key LEFT JOIN LATERAL (SELECT * FROM cve_score WHERE cve_key = key LIMIT 1) s ON true`;

/** Reads briefs in one statement, which on a busy embedded database is one wait. */
export class Briefs {
  private known: Known | undefined;

  constructor(
    private readonly database: Sql,
    private readonly catalog: Catalog,
  ) {}

  /** Leaves out the ids that have no record. No brief is older than the revision. */
  async findAll(ids: readonly string[]): Promise<{ revision: number; briefs: Map<string, CveBrief> }> {
    const { known, rows } = await this.readRows(ids.map(cveKey));
    for (const { key, epss, earlierEpss } of rows) {
      if (epss) known.epss.set(blockOf(key), epss);
      if (earlierEpss) known.earlierEpss.set(blockOf(key), earlierEpss);
    }
    const { state } = known;
    const factsOf = factsFrom(state, { ...known, listings: rows.flatMap(({ listings }) => listings ?? []) });

    const briefs = new Map<string, CveBrief>();
    const unmerged: string[] = [];
    for (const { key, factsDigest, traits, text, coverage } of rows) {
      const facts = factsOf(key);
      if (state.day && text && factsDigest === facts.digest) {
        const brief = storedBrief(key, state.day, text, parseTraits(traits), facts);
        briefs.set(brief.id, coverage ? { ...brief, coverage } : brief);
        // A KEV entry shapes the record, and a sync stores the entry before it merges the record again.
      } else if (factsDigest !== null || facts.kev) unmerged.push(cveIdOfKey(key));
    }
    for (const [id, intel] of await this.catalog.findAll(unmerged)) briefs.set(id, briefOf(intel));
    return { revision: rows[0]?.revision ?? 0, briefs };
  }

  /** The statement is made for the snapshots last seen, and says whether those are still the active ones. */
  private async readRows(keys: number[]): Promise<{ known: Known; rows: Row[] }> {
    for (; ; this.known = undefined) {
      const known = (this.known ??= {
        state: await readState(this.database),
        epss: new Map(),
        earlierEpss: new Map(),
      });
      const { state } = known;
      const rows = await this.database.query<Row>(SELECT_BRIEFS, [
        keys,
        listingSnapshotIds(state),
        currentSnapshot(state, 'epss')?.id,
        earlierEpssSnapshot(state)?.id,
        state.day === null || needsRescore(state),
        keys.filter((key) => !known.epss.has(blockOf(key))),
      ]);
      if (!rows[0] || rows[0].basis === basisOf(state)) return { known, rows };
    }
  }
}

function basisOf({ day, scoredFor, snapshots }: CatalogState): string {
  return [day ?? [], scoredFor ?? [], ...snapshots.map((snapshot) => [snapshot.id, snapshot.day])]
    .flat()
    .join(' ');
}
