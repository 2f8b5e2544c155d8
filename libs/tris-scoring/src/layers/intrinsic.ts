import { LEAST_LIKELIHOOD, isLiveThreat } from '../likelihood';
import { impactOf, scoreOfRating } from '../rating';
import type { Signals } from '../types';

/** What the flaw is worth however unlikely its use. With no CVE there is no threat to look up, so it is all. */
export function intrinsicPoints(signals: Signals, rating: number): number {
  const ratingIsAll = !signals.cveId && !signals.epss && !isLiveThreat(signals);
  return ratingIsAll ? scoreOfRating(rating) : impactOf(rating) * LEAST_LIKELIHOOD;
}
