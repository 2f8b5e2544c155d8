import { riskOf } from '@trisage/finding-model';
import type { FindingSummary } from '@trisage/local/estate';
import { isIn, momentsOf } from './measures';
import { paced } from './paced';
import type { ReportData } from './report-data';

/** Of the findings that were present, by today's scores. */
export interface RiskAt {
  time: string;
  onKnownAssets: number;
  onNewAssets: number;
}

/** Scanning more assets raises every count, so those that were first scanned in the period are kept apart. */
export interface RiskTrend {
  knownAssets: number;
  newAssets: number;
  /** Of both, those that have only findings which were entered by hand. */
  unscannedAssets: number;
  /** The findings of the period that an asset's first scan showed, and those that appeared later. */
  uncovered: number;
  appeared: number;
  start: RiskAt;
  end: RiskAt;
  moments: RiskAt[];
}

export async function riskTrendOf(data: ReportData): Promise<RiskTrend> {
  const { items, period } = data;
  const firstScans = new Map<number, string>();
  for (const { assetId, scans } of await data.scanHistories()) {
    const first = scans.find(({ reachable }) => reachable);
    if (first && first.at <= period.to) firstScans.set(assetId, first.at);
  }
  const scannedAssets = firstScans.size;
  // Otherwise a tester's findings on an unscanned asset would count as a rise on the others.
  for await (const batch of paced(items))
    for (const { assetId, periods } of batch)
      if (!firstScans.has(assetId) && periods[0] && periods[0].from <= period.to)
        firstScans.set(assetId, period.to);
  const newAssets = new Set([...firstScans].flatMap(([id, at]) => (at >= period.from ? id : [])));
  // A scanner can date a finding before the first scan that was imported, and its asset is then not new.
  for await (const batch of paced(items))
    for (const { assetId, periods } of batch)
      if (periods[0] && periods[0].from < period.from) newAssets.delete(assetId);

  let [uncovered, appeared] = [0, 0];
  for await (const batch of paced(items))
    for (const { assetId, state, periods } of batch) {
      const foundAt = periods[0]?.from;
      if (!foundAt || state === 'dismissed' || !isIn(period, foundAt)) continue;
      if (newAssets.has(assetId) && foundAt <= (firstScans.get(assetId) ?? '')) uncovered++;
      else appeared++;
    }

  const riskAt = async (time: string): Promise<RiskAt> => {
    const risk = { time, onKnownAssets: 0, onNewAssets: 0 };
    for await (const batch of paced(items))
      for (const item of batch)
        if (wasPresentAt(item, time))
          risk[newAssets.has(item.assetId) ? 'onNewAssets' : 'onKnownAssets'] += riskOf(item.exactScore);
    return risk;
  };
  const moments = [];
  for (const time of momentsOf(period)) moments.push(await riskAt(time));
  return {
    knownAssets: firstScans.size - newAssets.size,
    newAssets: newAssets.size,
    unscannedAssets: firstScans.size - scannedAssets,
    uncovered,
    appeared,
    start: await riskAt(period.from),
    end: await riskAt(period.to),
    moments,
  };
}

/** An accepted risk is still there, so accepting one must not look like progress. */
function wasPresentAt({ state, periods }: FindingSummary, time: string): boolean {
  return state !== 'dismissed' && periods.some(({ from, to }) => from <= time && (to === null || to > time));
}
