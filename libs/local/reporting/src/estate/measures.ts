import { groupBy } from '@trisage/collections';
import { BANDS } from '@trisage/tris-scoring';
import { daysAfter, daysApart, type Estate, type Item, type Period } from './estate';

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

export function measure(items: readonly Item[], { now, period }: Pick<Estate, 'now' | 'period'>): Measures {
  const open = items.filter(({ state }) => state === 'open');
  const daysToFix = items.flatMap(({ state, periods, clockStart }) => {
    const at = state === 'fixed' ? periods.at(-1)?.to : null;
    return at && isIn(period, at) ? [daysApart(clockStart, at)] : [];
  });
  const outcomes = items.map((item) => outcomeOf(item, period));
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

/** The rule of the compliance check `deadlines`. Asking the database for each finding's outcome slows large reports. */
function outcomeOf(item: Item, { from, to }: Period): 'met' | 'missed' | null {
  const { state, dueAt, clockStart, breaches, decidedAt } = item;
  const spells = item.periods.filter((spell) => spell.from <= to && (spell.to === null || spell.to >= from));
  const [first, last] = [spells[0], spells.at(-1)];
  if (!first || !last || state === 'dismissed') return null;
  const until = last.to !== null && last.to <= to ? last.to : to;
  const isBreached = breaches.some(
    (breach) => breach.dueAt < until && (breach.dueAt >= clockStart || first.from < clockStart),
  );
  if (isBreached || (state === 'fixed' && decidedAt === null && dueAt !== null && dueAt < until))
    return 'missed';
  return last.endedAs === 'fixed' && last.to === until && dueAt !== null && until <= dueAt ? 'met' : null;
}

function isIn({ from, to }: Period, time: string): boolean {
  return time >= from && time <= to;
}

export function isOverdue({ state, dueAt }: Item, now: string): boolean {
  return state === 'open' && dueAt !== null && dueAt < now;
}

/** In the order of `BANDS`. */
export function countByBand(items: readonly Item[]): number[] {
  return BANDS.map((band) => items.filter((item) => item.band === band).length);
}

/** As in the burndown, a dismissed finding was never there. */
export function openAt(items: readonly Item[], time: string): Item[] {
  return items.filter(
    ({ state, periods, decidedAt }) =>
      state !== 'dismissed' &&
      (state !== 'accepted' || (decidedAt ?? '') > time) &&
      periods.some(({ from, to }) => from <= time && (to === null || to > time)),
  );
}

/** Up to 31 moments, whole days apart, that end with the period. */
export function momentsOf({ from, to }: Period): string[] {
  const days = Math.floor(daysApart(from, to));
  const step = Math.max(1, Math.ceil(days / 30));
  const last = Math.floor(days / step);
  return Array.from({ length: last + 1 }, (_, index) => daysAfter(to, (index - last) * step));
}

/** In the order of each owner's first item. Owners are one in any letter case, as they are in filters. */
export function byOwner(items: readonly Item[]): { owner: string; items: Item[] }[] {
  return [...groupBy(items, ({ owner }) => owner?.toLowerCase()).values()].map((group) => ({
    owner: group[0]?.owner ?? UNASSIGNED,
    items: group,
  }));
}
