import { type Page, rangeOf, windowOf } from '@trisage/server/http';
import type { Clock, Sql } from '@trisage/server/platform';
import type { Band } from '@trisage/tris-scoring';
import type { EstateSource } from '../estate-source';
import { findingConditions, type Ownership } from '../tables/finding-filter';
import { CHANGE_TYPES, type ChangeType, changesOfFinding } from './change-types';
import type { AssetChanges, ChangeGroup, RecentChanges } from './summaries/recent-changes';
import { countsBy } from './tallies';

export const USUAL_DAYS_BACK = 7;
const DAY_MS = 86_400_000;

export interface ChangeView {
  type: ChangeType;
  at: string;
  reason: string;
  importId: number | null;
  findingId: number;
  asset: string;
  location: string;
  title: string;
  cveIds: string[];
  score: number;
  band: Band;
  state: string;
}

export interface ChangeSummary {
  since: string;
  total: number;
  counts: Record<ChangeType, number>;
  changes: ChangeView[];
}

type ChangeQuery = Ownership & Page & { since?: string; type?: ChangeType };

/** In milliseconds. */
interface Span {
  since: number;
  now: number;
}

/** An asset's change that is listed first. */
type Lead = Pick<ChangeGroup, 'time' | 'score' | 'findingId'> & { assetId: number };

export class ChangeReader {
  constructor(
    private readonly source: EstateSource,
    private readonly recent: RecentChanges,
    private readonly clock: Clock,
  ) {}

  page(query: ChangeQuery): Promise<ChangeSummary> {
    const now = this.clock.now().getTime();
    const since = query.since ?? new Date(now - USUAL_DAYS_BACK * DAY_MS).toISOString();
    const span = { since: Date.parse(since), now };
    return this.recent.read(this.source, query, span.since, async (assets, sql) => {
      const { counts, leads } = countChanges(assets, span, query.type);
      const { skip, take } = rangeOf(query);
      // The first so many changes cannot be on more than the first so many assets.
      const rows = await selectChanges(sql, query, span, leads.sort(listedFirst).slice(0, skip + take));
      return {
        since,
        total: Object.values(counts).reduce((sum, count) => sum + count, 0),
        counts,
        changes: rows.map((row) => ({ ...row, score: Math.round(row.score) })),
      };
    });
  }
}

function listedFirst(a: Lead, b: Lead): number {
  return b.time - a.time || b.score - a.score || a.findingId - b.findingId;
}

/** The twin of the conditions in `selectChanges`. */
function isIn({ since, now }: Span, { type, time }: ChangeGroup): boolean {
  if (type === 'acceptance_expiring') return Math.max(time, since) <= now;
  return time >= since && (type !== 'overdue' || time <= now);
}

function countChanges(
  assets: readonly AssetChanges[],
  span: Span,
  only: ChangeType | undefined,
): { counts: ChangeSummary['counts']; leads: Lead[] } {
  const counts = countsBy(CHANGE_TYPES, () => 0);
  const leads: Lead[] = [];
  for (const { assetId, groups } of assets) {
    let lead: Lead | undefined;
    for (const group of groups) {
      const { type, time, score, findingId, count } = group;
      if (type !== (only ?? type) || !isIn(span, group)) continue;
      counts[type] += count;
      const first = { assetId, time: Math.max(time, span.since), score, findingId };
      if (!lead || listedFirst(first, lead) < 0) lead = first;
    }
    if (lead) leads.push(lead);
  }
  return { counts, leads };
}

function selectChanges(
  sql: Sql,
  query: ChangeQuery,
  span: Span,
  leads: readonly Lead[],
): Promise<ChangeView[]> {
  const { skip, take } = rangeOf(query);
  const last = leads[skip + take - 1];
  const { where, values } = findingConditions({
    owner: query.owner,
    assetIds: leads.map(({ assetId }) => assetId),
    state: 'all',
    informational: false,
  })
    .given(query.type, (value) => `c.type = ${value}`)
    // Where the leads fill the page with one moment's changes, as an import's do, no lower score is on it.
    .given(last?.time === leads[0]?.time ? last?.score : undefined, (value) => `f.score >= ${value}`);
  const [since, now] = [`$${values.length + 1}`, `$${values.length + 2}`];
  const at = `greatest(c.at, ${since}::timestamptz)`;
  return sql.query(
    `SELECT c.type, ${at} AS at, c.reason, c.import_id AS "importId", f.id AS "findingId", f.asset_name AS asset, f.location,
       f.title, f.cve_ids AS "cveIds", f.score, f.band, f.state
     FROM finding f, LATERAL (${changesOfFinding(since)}) c
     ${where} AND (c.type NOT IN ('overdue', 'acceptance_expiring') OR ${at} <= ${now})
     ORDER BY ${at} DESC, f.score DESC, f.id, c.type ${windowOf(query)}`,
    [...values, new Date(span.since), new Date(span.now)],
  );
}
