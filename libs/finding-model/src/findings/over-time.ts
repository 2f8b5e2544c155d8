import type { Breach, Finding } from './finding';
import type { Period } from './history';

export interface TimeRange {
  from: string;
  to: string;
}

/** As much of a finding as the rules about its past need. */
export interface FindingTimeline extends Pick<Finding, 'state' | 'dueAt' | 'breaches' | 'pastAcceptances'> {
  periods: Period[];
  clockStart: string;
  /** Of the decision that it has now. */
  decidedAt: string | null;
}

/** The finding's open periods that overlap the range. */
export function periodsIn(
  { periods }: Pick<FindingTimeline, 'periods'>,
  { from, to }: Partial<TimeRange>,
): Period[] {
  return periods.filter(
    (period) =>
      (to === undefined || period.from <= to) &&
      (from === undefined || period.to === null || period.to >= from),
  );
}

/** A finding was not open while its risk was accepted, and a dismissed one was never there. */
export function wasOpenAt(
  { state, periods, pastAcceptances, decidedAt }: FindingTimeline,
  time: string,
): boolean {
  const covers = ({ from, to }: Pick<Period, 'from' | 'to'>): boolean =>
    from <= time && (to === null || to > time);
  const period = periods.find(covers);
  if (!period || state === 'dismissed' || pastAcceptances.some(covers)) return false;
  return !(state === 'accepted' && period.to === null && (decidedAt ?? '') <= time);
}

/**
 * The deadlines that a finding met and missed, as things stood at the end of the range. It has more than
 * one only if it was fixed and came back much later. A late fix under a decision misses nothing.
 */
export function deadlinesIn(finding: FindingTimeline, range: TimeRange): { met: number; missed: number } {
  const { state, dueAt, clockStart, decidedAt } = finding;
  const periods = periodsIn(finding, range);
  const [first, last] = [periods[0], periods.at(-1)];
  if (!first || !last || state === 'dismissed') return { met: 0, missed: 0 };
  const until = last.to !== null && last.to <= range.to ? last.to : range.to;
  const isCurrent = (breach: Breach): boolean => breach.dueAt >= clockStart;
  const breaches = finding.breaches.filter(
    (breach) => breach.dueAt < until && (isCurrent(breach) || first.from < clockStart),
  );
  if (dueAt === null || breaches.some(isCurrent)) return { met: 0, missed: breaches.length };
  const isLate = state === 'fixed' && decidedAt === null && dueAt < until;
  const isInTime = last.endedAs === 'fixed' && last.to === until && until <= dueAt;
  return { met: Number(isInTime), missed: breaches.length + Number(isLate) };
}

/** One verdict for the finding: any missed deadline outweighs one that was met. */
export function deadlineOutcome(finding: FindingTimeline, range: TimeRange): 'met' | 'missed' | null {
  const { met, missed } = deadlinesIn(finding, range);
  return missed > 0 ? 'missed' : met > 0 ? 'met' : null;
}
