import { countOpenAt, type Measures } from '../data/measures';
import type { ReportData } from '../data/report-data';
import { RECENT_DAYS, scanRecencyOf } from '../data/scan-recency';
import { count, day, number, percent } from '../document/text';

export const is = (value: number): string => `${number(value)} ${value === 1 ? 'is' : 'are'}`;

export function standing({ open, assets }: ReportData, { act, kev, overdue }: Measures): string {
  if (open.length === 0) return `No finding is open on the ${count(assets.length, 'asset')} covered.`;
  const affected = new Set(open.map(({ assetId }) => assetId)).size;
  return (
    `${count(open.length, 'finding is', 'findings are')} open, on ${number(affected)} of ${count(assets.length, 'asset')}. ` +
    `Of these, ${is(act)} urgent, ${is(kev)} known to be exploited by attackers, and ${is(overdue)} past the deadline.`
  );
}

export async function movement({ items, period }: ReportData, { found, fixed }: Measures): Promise<string> {
  const openAt = async (time: string): Promise<number> =>
    (await countOpenAt(items, time)).reduce((sum, inBand) => sum + inBand, 0);
  const [before, after] = [await openAt(period.from), await openAt(period.to)];
  const change =
    before === after
      ? `stayed at ${number(after)}`
      : `${after < before ? 'fell' : 'rose'} from ${number(before)} to ${number(after)}`;
  return (
    `Between ${day(period.from)} and ${day(period.to)}, the number of open findings ${change}. ` +
    `${count(found, 'finding was', 'findings were')} new, and ${count(fixed, 'was', 'were')} fixed.`
  );
}

export function punctuality({ met, missed, metRate, meanDaysToFix }: Measures): string {
  if (metRate === null) return 'No finding was fixed or overdue in the period.';
  const record = `Of ${count(met + missed, 'finding')} fixed or overdue in the period, ${number(met)} (${percent(metRate)}) met the deadline.`;
  if (meanDaysToFix === null) return record;
  return `${record} A fix took ${meanDaysToFix < 1 ? 'less than a day' : count(Number(meanDaysToFix.toFixed(1)), 'day')} on average.`;
}

export function blindSpots(data: ReportData): string {
  const { recent, lapsed, never } = scanRecencyOf(data);
  const unknown = lapsed.length + never.length;
  return (
    `${number(recent.length)} of ${count(data.assets.length, 'asset')} had a scan in the last ${RECENT_DAYS} days.` +
    (unknown > 0 ? ` For the other ${number(unknown)}, what this report says is out of date or missing.` : '')
  );
}
