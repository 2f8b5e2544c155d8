import { compareText, distinct, getOrCreate } from '@trisage/collections';
import { type TimeRange, wasOpenAt } from '@trisage/finding-model';
import type { ScanHistory, StoredImport } from '@trisage/local/estate';
import { paced } from './paced';
import type { ReportData } from './report-data';

/** An assessor asks for a year of scans, however short the report's period. */
const FEWEST_QUARTERS = 4;
const ASSETS_PER_BATCH = 200;

/** One imported report, as far as it reached the assets in scope during one quarter. */
export interface QuarterScan {
  report: StoredImport;
  at: string;
  assets: number;
  /** Those that the same scanner had already reached in the quarter, with the same scope. */
  rescanned: number;
  fixed: number;
}

export interface Quarter extends TimeRange {
  name: string;
  /** The oldest first. */
  scans: QuarterScan[];
  assets: number;
  /** The critical and high findings that were open at its end. */
  severeLeft: number;
}

/** The calendar quarters up to the end of the period, the latest first, and none before the first scan. */
export async function quarterlyScans(data: ReportData): Promise<Quarter[]> {
  const histories = await data.scanHistories();
  const firstScan = histories.reduce(
    (first, { scans: [scan] }) => (scan && scan.at < first ? scan.at : first),
    data.period.to,
  );
  const fixes = await fixesByScan(data);
  const quarters = [];
  for (const range of quartersOf(data.period, firstScan))
    quarters.push({
      ...range,
      ...(await scansIn(range, histories, fixes, data)),
      severeLeft: await severeOpenAt(data, range.to),
    });
  return quarters;
}

function quartersOf({ from, to }: TimeRange, firstScan: string): (TimeRange & { name: string })[] {
  const indexOf = (time: string): number =>
    Number(time.slice(0, 4)) * 4 + Math.floor((Number(time.slice(5, 7)) - 1) / 3);
  const startOf = (index: number): number => Date.UTC(Math.floor(index / 4), (index % 4) * 3);
  const last = indexOf(to);
  const first = Math.max(Math.min(indexOf(from), last - FEWEST_QUARTERS + 1), indexOf(firstScan));
  return Array.from({ length: last - first + 1 }, (_, back) => last - back).map((index) => ({
    name: `Q${(index % 4) + 1} ${Math.floor(index / 4)}`,
    from: new Date(startOf(index)).toISOString(),
    to: index === last ? to : new Date(startOf(index + 1) - 1).toISOString(),
  }));
}

/** By asset, and then by the time of the scan that confirmed them. */
type Fixes = Map<number, Map<string | null, number>>;

async function fixesByScan({ items }: ReportData): Promise<Fixes> {
  const fixes: Fixes = new Map();
  for await (const batch of paced(items))
    for (const { assetId, periods, state } of batch)
      for (const { to, endedAs } of periods) {
        if (endedAs !== 'fixed' || state === 'dismissed') continue;
        const ofAsset = getOrCreate(fixes, assetId, () => new Map<string | null, number>());
        ofAsset.set(to, (ofAsset.get(to) ?? 0) + 1);
      }
  return fixes;
}

async function scansIn(
  { from, to }: TimeRange,
  histories: readonly ScanHistory[],
  fixes: Fixes,
  data: ReportData,
): Promise<Pick<Quarter, 'scans' | 'assets'>> {
  const reached = histories
    .map(({ assetId, scans }) => ({
      assetId,
      scans: scans.filter(({ at, reachable }) => reachable && at >= from && at <= to),
    }))
    .filter(({ scans }) => scans.length > 0);
  const reports = await data.imports(
    distinct(reached.flatMap(({ scans }) => scans.map(({ importId }) => importId))),
  );
  const rows = new Map(
    reports.map((report) => [report.id, { report, at: from, assets: 0, rescanned: 0, fixed: 0 }]),
  );
  for await (const batch of paced(reached, ASSETS_PER_BATCH))
    for (const { assetId, scans } of batch) {
      // A report that was uploaded twice is no rescan, and fixed nothing the second time.
      const firstTimes = new Map<string, string>();
      for (const [index, { at, importId }] of scans.entries()) {
        const row = rows.get(importId);
        if (!row) continue;
        const { format, mapping, scope, approvedVendor } = row.report;
        if (getOrCreate(firstTimes, [format, mapping, scope, Boolean(approvedVendor)].join(), () => at) < at)
          row.rescanned++;
        if (scans[index - 1]?.at !== at) row.fixed += fixes.get(assetId)?.get(at) ?? 0;
        if (at > row.at) row.at = at;
        row.assets++;
      }
    }
  return {
    scans: [...rows.values()].sort((a, b) => compareText(a.at, b.at) || a.report.id - b.report.id),
    assets: reached.length,
  };
}

async function severeOpenAt({ items }: ReportData, time: string): Promise<number> {
  let open = 0;
  for await (const batch of paced(items))
    for (const item of batch)
      if ((item.severity === 'critical' || item.severity === 'high') && wasOpenAt(item, time)) open++;
  return open;
}
