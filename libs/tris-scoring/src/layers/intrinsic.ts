import { isKnownExploited } from '../exploitation';
import { LEAST_LIKELIHOOD } from '../likelihood';
import { impactOf, scoreOfRating, certaintyShare } from '../rating';
import type { Signals } from '../types';

/** What the flaw is worth however unlikely its use. */
export function intrinsicPoints(signals: Signals, rating: number): number {
  return isScoredByRatingOnly(signals)
    ? scoreOfRating(rating) * certaintyShare(signals)
    : impactOf(rating) * LEAST_LIKELIHOOD;
}

/** With no CVE there is no threat intelligence, so the rating alone gives the score. */
export function isScoredByRatingOnly(signals: Signals): boolean {
  return !signals.cveId && !signals.epss && !isKnownExploited(signals);
}
