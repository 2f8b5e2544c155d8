import { daysBetween } from '@trisage/cve-model';
import type { Signals } from './types';

const FINE_STEP_DAYS = 30;
const COARSE_STEP_DAYS = 360;
const COARSE_FROM_DAYS = 720;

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
