import { groupBy } from '@trisage/collections';
import { deadlineOutcome, isOverdue, type TimeRange, wasOpenAt } from '@trisage/finding-model';
import type { FindingSummary } from '@trisage/local/estate';
import { BANDS } from '@trisage/tris-scoring';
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

export function measure(
  items: readonly FindingSummary[],
  { now, period }: Pick<ReportData, 'now' | 'period'>,
): Measures {
  const open = items.filter(({ state }) => state === 'open');
  const daysToFix = items.flatMap(({ state, periods, clockStart }) => {
    const at = state === 'fixed' ? periods.at(-1)?.to : null;
    return at && isIn(period, at) ? [daysApart(clockStart, at)] : [];
  });
  const outcomes = items.map((item) => deadlineOutcome(item, period));
  const met = outcomes.filter((outcome) => outcome === 'met').length;
  const missed = outcomes.filter((outcome) => outcome === 'missed').length;
  const ratio = (part: number, whole: number): number | null => (whole === 0 ? null : part / whole);
  return {
    open: open.length,
    act: open.filter(({ band }) => band === 'ACT').length,
    kev: open.filter(({ isKev }) => isKev).length,
    overdue: open.filter((item) => isOverdue(item, now)).length,
    found: items.filter(
      ({ state, periods: [first] }) => state !== 'dismissed' && first && isIn(period, first.from),
    ).length,
    fixed: daysToFix.length,
    met,
    missed,
    metRate: ratio(met, met + missed),
    meanDaysToFix: ratio(
      daysToFix.reduce((sum, days) => sum + days, 0),
      daysToFix.length,
    ),
  };
}

function isIn({ from, to }: TimeRange, time: string): boolean {
  return time >= from && time <= to;
}

/** In the order of `BANDS`. */
export function countByBand(items: readonly FindingSummary[]): number[] {
  return BANDS.map((band) => items.filter((item) => item.band === band).length);
}

export function openAt(items: readonly FindingSummary[], time: string): FindingSummary[] {
  return items.filter((item) => wasOpenAt(item, time));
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
