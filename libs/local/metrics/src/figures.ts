import type { Day } from '@trisage/cve-model';
import { SEVERITIES } from '@trisage/finding-model';
import { countsBy, type Tallies } from '@trisage/local/estate';
import type { BurndownDay, Kpis, SlaFigures } from './metrics.dto';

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
  const severity = tallies.openBySeverity();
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

/** Each day at its end, counting from the first scan ever. */
export function burndownOf(tallies: Tallies, first: Day, days: number): BurndownDay[] {
  const bySeverity = new Map(
    SEVERITIES.map((one) => [one, tallies.where(({ severity }) => severity === one)]),
  );
  return Array.from({ length: days }, (_, index) => {
    const date = dayAfter(first, index);
    return {
      date,
      ...countsBy(SEVERITIES, (severity) => bySeverity.get(severity)?.upTo(date, 'found') ?? 0),
      total: tallies.upTo(date, 'found'),
      resolved: tallies.upTo(date, 'fixed'),
      reopened: tallies.upTo(date, 'reopened'),
      retired: tallies.upTo(date, 'retired'),
      accepted: tallies.upTo(date, 'accepted'),
      open: tallies.openOn(date),
      openBySeverity: countsBy(SEVERITIES, (severity) => bySeverity.get(severity)?.openOn(date) ?? 0),
    };
  });
}
