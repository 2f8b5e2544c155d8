import type { Day } from '@trisage/cve-model';
import { SEVERITIES } from '@trisage/finding-model';
import { BANDS } from '@trisage/tris-scoring';
import type { BurndownDay, Kpis, SlaFigures } from './metrics.dto';
import type { DatedMeasure, Tallies } from './tallies';

export const USUAL_DAYS = 30;
export const DUE_SOON_DAYS = 7;
const DAY_SECONDS = 86_400;

export function dayAfter(day: Day, days: number): Day {
  return new Date(Date.parse(day) + days * DAY_SECONDS * 1000).toISOString().slice(0, 10);
}

/** To four decimals, and null with nothing to divide by. */
export function ratio(part: number, whole: number): number | null {
  return whole === 0 ? null : Math.round((part / whole) * 10_000) / 10_000;
}

export function countsBy<Key extends string>(
  keys: readonly Key[],
  count: (key: Key) => number,
): Record<Key, number> {
  return Object.fromEntries(keys.map((key) => [key, count(key)])) as Record<Key, number>;
}

export function slaFiguresOf(tallies: Tallies, today: Day): SlaFigures {
  const [met, missed] = [tallies.sum('met'), tallies.sum('missed')];
  const soon = dayAfter(today, DUE_SOON_DAYS);
  return {
    open: tallies.inState('open'),
    overdue: tallies.sum('overdue'),
    dueSoon: tallies.sum('due', ({ subject }) => subject <= soon),
    met,
    missed,
    complianceRate: ratio(met, met + missed),
    avgTimeToRemediate: ratio(tallies.sum('seconds_to_fix') / DAY_SECONDS, tallies.inState('fixed')),
  };
}

export function kpisOf(tallies: Tallies, today: Day, queuedCves: number): Kpis {
  const { open, overdue, complianceRate, avgTimeToRemediate } = slaFiguresOf(tallies, today);
  const severity = countsBy(SEVERITIES, (one) =>
    tallies.where((tally) => tally.severity === one).inState('open'),
  );
  const since = dayAfter(today, 1 - USUAL_DAYS);
  const recentFixes = tallies.sum('fixed', ({ subject }) => subject >= since && subject <= today);
  return {
    totalCVEs: tallies.openCves + queuedCves,
    openFindings: open,
    criticalCount: severity.critical,
    highCount: severity.high,
    mediumCount: severity.medium,
    lowCount: severity.low,
    infoCount: severity.info,
    kevFindings: tallies.sum('kev'),
    overdueFindings: overdue,
    fixedFindings: tallies.inState('fixed'),
    acceptedFindings: tallies.inState('accepted'),
    slaComplianceRate: complianceRate,
    burndownVelocity: tallies.sum('found') === 0 ? null : ratio(recentFixes, USUAL_DAYS),
    avgTimeToRemediate,
  };
}

export function distributionOf(tallies: Tallies): Record<(typeof BANDS)[number], number> {
  return countsBy(BANDS, (band) => tallies.where((tally) => tally.band === band).inState('open'));
}

/** Each day at its end, counting from the first scan ever. */
export function burndownOf(tallies: Tallies, first: Day, days: number): BurndownDay[] {
  const bySeverity = new Map(
    SEVERITIES.map((one) => [one, tallies.where(({ severity }) => severity === one)]),
  );
  return Array.from({ length: days }, (_, index) => {
    const date = dayAfter(first, index);
    const soFar = (some: Tallies | undefined, measure: DatedMeasure): number =>
      some?.sum(measure, ({ subject }) => subject <= date) ?? 0;
    const openOf = (some: Tallies | undefined): number =>
      soFar(some, 'found') +
      soFar(some, 'reopened') -
      soFar(some, 'fixed') -
      soFar(some, 'retired') -
      soFar(some, 'accepted');
    return {
      date,
      ...countsBy(SEVERITIES, (severity) => soFar(bySeverity.get(severity), 'found')),
      total: soFar(tallies, 'found'),
      resolved: soFar(tallies, 'fixed'),
      reopened: soFar(tallies, 'reopened'),
      retired: soFar(tallies, 'retired'),
      accepted: soFar(tallies, 'accepted'),
      open: openOf(tallies),
      openBySeverity: countsBy(SEVERITIES, (severity) => openOf(bySeverity.get(severity))),
    };
  });
}
