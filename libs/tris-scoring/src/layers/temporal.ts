import { daysBetween } from '@trisage/cve-model';
import { likelihoodOf } from '../likelihood';
import { impactOf } from '../rating';
import type { Signals } from '../types';

const AGE_WEIGHT = 2;
const NEUTRAL_AGE_YEARS = 3;
const EPSS_RISE = 0.1;
const RISE_POINTS = 3;

const FINE_STEP_DAYS = 30;
const COARSE_STEP_DAYS = 360;
const COARSE_FROM_DAYS = 720;

/** Age and a rising EPSS. At one EPSS score, a young CVE is likelier to be newly exploited than an old one. */
export function temporalPoints(signals: Signals, rating: number): number {
  return impactOf(rating) * (agePoints(signals) + (isEpssRising(signals) ? RISE_POINTS : 0));
}

/** The rest of the temporal layer. It is added after a listing's scaling, which would leave little of it. */
export function recentListingPoints({ kev, exploitedReports, asOf }: Signals): number {
  if (!kev && !exploitedReports) return 0;
  const listings = [...(kev ? [kev] : []), ...(exploitedReports ?? [])];
  const days = Math.min(...listings.map(({ dateAdded }) => daysBetween(dateAdded, asOf)));
  if (days <= 30) return 3;
  if (days <= 90) return 2;
  return days <= 365 ? 1 : 0;
}

export function agePoints(signals: Signals): number {
  const age = signals.epss ? ageInYears(signals) : null;
  if (age === null) return 0;
  const shift = AGE_WEIGHT * Math.log((1 + NEUTRAL_AGE_YEARS) / (1 + age));
  return (likelihoodOf(signals, shift) ?? 0) - (likelihoodOf(signals) ?? 0);
}

export function isEpssRising({ epss, earlierEpss }: Signals): boolean {
  // In floating point, 0.3 - 0.2 falls just short of 0.1.
  return epss != null && earlierEpss != null && epss.score - earlierEpss.score > EPSS_RISE - 1e-9;
}

/**
 * Age in years, in steps, so that most stored scores stay as they are from one day to the next.
 * Without a publication day it counts from the middle of the id's year. Null when there is neither.
 */
export function ageInYears({ asOf, publishedOn, cveId }: Signals): number | null {
  const since = publishedOn ?? (cveId ? `${yearOf(cveId)}-07-01` : null);
  const days = since ? Math.max(0, daysBetween(since, asOf)) : NaN;
  if (Number.isNaN(days)) return null;
  const step = days < COARSE_FROM_DAYS ? FINE_STEP_DAYS : COARSE_STEP_DAYS;
  return (days - (days % step)) / 365;
}

export function yearOf(cveId: string): string {
  return cveId.slice(4, 8);
}
