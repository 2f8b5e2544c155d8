import { type Band, bandOf } from '@trisage/tris-scoring';

/** A finding's risk doubles with this many points of score. */
export const POINTS_TO_DOUBLE = 5;

const BAND_TOPS: Readonly<Record<Band, number>> = { ACT: 100, ATTEND: 79, TRACK: 59, MONITOR: 39 };

/** From 0 to 100. Scores themselves cannot be added up: three minor findings would outweigh Log4Shell. */
export function riskOf(score: number): number {
  return 100 * 2 ** ((score - 100) / POINTS_TO_DOUBLE);
}

/** The worst finding's score, raised towards the top of its band by the other findings' share of the risk. */
export function assetRiskScore(worstScore: number, totalRisk: number): number {
  const worst = Math.round(worstScore);
  const othersShare = Math.max(0, 1 - riskOf(worstScore) / totalRisk);
  return Math.round(worst + (BAND_TOPS[bandOf(worst)] - worst) * othersShare);
}

export function significant(value: number, digits: number): number {
  return Number(value.toPrecision(digits));
}
