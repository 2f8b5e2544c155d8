import { LEAST_LIKELIHOOD, likelihoodOf } from '../likelihood';
import { impactOf, scoreOfRating } from '../rating';
import type { Signals } from '../types';
import { intrinsicPoints, isScoredByRatingOnly } from './intrinsic';

const SSVC_POC_POINTS = 2;

/** EPSS and reported exploitation. Where neither is known, a threat in line with the rating is assumed. */
export function threatPoints(signals: Signals, rating: number): number {
  const impact = impactOf(rating);
  const likelihood = likelihoodOf(signals);
  const assumed = (): number =>
    isScoredByRatingOnly(signals) ? 0 : Math.max(0, scoreOfRating(rating) - intrinsicPoints(signals, rating));
  const forecast = likelihood === null ? assumed() : impact * (likelihood - LEAST_LIKELIHOOD);
  const hasPoc = signals.ssvcExploitation === 'poc' || signals.ssvcExploitation === 'active';
  return forecast + (hasPoc ? impact * SSVC_POC_POINTS : 0);
}
