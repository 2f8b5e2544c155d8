import { ageInYears, isEpssRising, recentListingPoints } from './layers/temporal';
import type { Signals } from './types';

/**
 * The signals without the days that pass. Two that give equal values here score alike for every finding and in
 * every context, so a stored score needs working out again only when this changes.
 */
export function scoreInputsOf(signals: Signals): object {
  const { asOf, epss, earlierEpss, ...lasting } = signals;
  return {
    ...lasting,
    epss: epss?.score ?? null,
    isEpssRising: isEpssRising(signals),
    age: ageInYears(signals),
    recentListing: recentListingPoints(signals),
  };
}
