import { groupBy } from '@trisage/collections';
import { deadlineOutcome, isOverdue, type TimeRange, wasOpenAt } from '@trisage/finding-model';
import { countsBy, type FindingSummary } from '@trisage/local/estate';
import { BANDS } from '@trisage/tris-scoring';
import { paced } from './paced';
import { daysAfter, daysApart, type ReportData } from './report-data';

export const UNASSIGNED = 'Unassigned';

export interface Measures {
  open: number;
  act: number;
  kev: number;
  overdue: number;
  /** These are of the period. */
  found: number;
  fixed: number;
  met: number;
  missed: number;
  metRate: number | null;
  meanDaysToFix: number | null;
}

export async function measure(
  items: readonly FindingSummary[],
  { now, period }: Pick<ReportData, 'now' | 'period'>,
): Promise<Measures> {
  const sums = { open: 0, act: 0, kev: 0, overdue: 0, found: 0, fixed: 0, met: 0, missed: 0 };
  let daysToFix = 0;
  for await (const batch of paced(items)) {
    for (const item of batch) {
      const { state, band, isKev, periods, clockStart } = item;
      if (state === 'open') {
        sums.open++;
        if (band === 'ACT') sums.act++;
        if (isKev) sums.kev++;
        if (isOverdue(item, now)) sums.overdue++;
      }
      if (state !== 'dismissed' && periods[0] && isIn(period, periods[0].from)) sums.found++;
      const fixedAt = state === 'fixed' ? periods.at(-1)?.to : null;
      if (fixedAt && isIn(period, fixedAt)) {
        sums.fixed++;
        daysToFix += daysApart(clockStart, fixedAt);
      }
      const outcome = deadlineOutcome(item, period);
      if (outcome) sums[outcome]++;
    }
  }
  const ratio = (part: number, whole: number): number | null => (whole === 0 ? null : part / whole);
  return {
    ...sums,
    metRate: ratio(sums.met, sums.met + sums.missed),
    meanDaysToFix: ratio(daysToFix, sums.fixed),
  };
}

export function isIn({ from, to }: TimeRange, time: string): boolean {
  return time >= from && time <= to;
}

/** In the order of `BANDS`. */
export function countByBand(items: readonly FindingSummary[]): number[] {
  const counts = countsBy(BANDS, () => 0);
  for (const { band } of items) counts[band]++;
  return BANDS.map((band) => counts[band]);
}

/** How many were open at the time, in the order of `BANDS`. */
export async function countOpenAt(items: readonly FindingSummary[], time: string): Promise<number[]> {
  const counts = countsBy(BANDS, () => 0);
  for await (const batch of paced(items))
    for (const item of batch) if (wasOpenAt(item, time)) counts[item.band]++;
  return BANDS.map((band) => counts[band]);
}

/** Up to 31 moments, whole days apart, that end with the period. */
export function momentsOf({ from, to }: TimeRange): string[] {
  const days = Math.floor(daysApart(from, to));
  const step = Math.max(1, Math.ceil(days / 30));
  const last = Math.floor(days / step);
  return Array.from({ length: last + 1 }, (_, index) => daysAfter(to, (index - last) * step));
}

/** In the order of each owner's first item. Owners are one in any letter case, as they are in filters. */
export function byOwner(items: readonly FindingSummary[]): { owner: string; items: FindingSummary[] }[] {
  return [...groupBy(items, ({ owner }) => owner?.toLowerCase()).values()].map((group) => ({
    owner: group[0]?.owner ?? UNASSIGNED,
    items: group,
  }));
}
