import { type FindingView, periodsIn, riskOf, type TimeRange } from '@trisage/finding-model';
import type { EstateReader, FindingSummary } from '@trisage/local/estate';
import { invalid } from '@trisage/server/platform';
import type { Band } from '@trisage/tris-scoring';
import { paced } from './paced';
import { plannedFixes } from './planned-fixes';
import { daysAfter, type ReportData } from './report-data';

const VIEWS_PER_BATCH = 500;

export interface ReportScope extends Partial<TimeRange> {
  owner?: string;
  tag?: string;
  band?: Band;
}

/** `usualDays` is the period's length where the scope gives no start. */
export async function readReportData(
  estate: EstateReader,
  scope: ReportScope,
  now: string,
  usualDays: number,
): Promise<ReportData> {
  const { owner, tag, band } = scope;
  const period = periodOf(scope, now, usualDays);
  const { assets } = await estate.assets.page({ tag, state: 'all', limit: Number.MAX_SAFE_INTEGER });
  const ids = await estate.findings.rankedIds({ owner, tag, band, state: 'all', informational: false });
  const [items, open]: [FindingSummary[], FindingSummary[]] = [[], []];
  const withFindings = new Set<number>();
  let totalRisk = 0;
  for await (const batch of paced(await estate.findings.summaries(ids))) {
    for (const item of batch.filter((one) => periodsIn(one, scope).length > 0)) {
      items.push(item);
      withFindings.add(item.assetId);
      if (item.state !== 'open') continue;
      open.push(item);
      totalRisk += riskOf(item.exactScore);
    }
  }
  const isOwned = (name: string | null): boolean => !owner || name?.toLowerCase() === owner.toLowerCase();
  const covered = assets.filter((asset) => isOwned(asset.owner) || withFindings.has(asset.id));
  const inScope = new Set(covered.map(({ id }) => id));
  return {
    now,
    period,
    items,
    open,
    assets: covered.filter(({ retired }) => !retired),
    async views(some) {
      const views: FindingView[] = [];
      for await (const batch of paced(some, VIEWS_PER_BATCH))
        views.push(
          ...(await estate.findings.viewsOf(await estate.findings.byIds(batch.map(({ id }) => id)))),
        );
      return views;
    },
    scanHistories: async () =>
      (await estate.metrics.scanHistories(tag)).filter(({ assetId }) => inScope.has(assetId)),
    imports: (ids) => estate.imports.byIds(ids),
    async plan(some, most, only) {
      const planned = (await plannedFixes(some)).filter(({ band }) => !only || band === only);
      return { total: planned.length, fixes: await estate.fixes.viewsOf(planned.slice(0, most), totalRisk) };
    },
  };
}

function periodOf({ from, to }: ReportScope, now: string, usualDays: number): TimeRange {
  const end = to !== undefined && to < now ? to : now;
  if (from !== undefined && from > end)
    throw invalid(
      'filters.from',
      `filters.from must not be ${end === now ? 'in the future' : 'later than filters.to'}.`,
    );
  return { from: from ?? daysAfter(end, -usualDays), to: end };
}
