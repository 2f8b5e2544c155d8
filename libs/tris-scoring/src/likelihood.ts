import { isKnownExploited } from './exploitation';
import type { Signals } from './types';

export const LEAST_LIKELIHOOD = 25;

const EXPLOITED_LOG_ODDS = -0.5;

/** Steepest where the line between "later" and "soon" is drawn, and level beyond both ends. */
const CURVE = [
  { logOdds: -12, points: LEAST_LIKELIHOOD },
  { logOdds: -5.5, points: 36 },
  { logOdds: EXPLOITED_LOG_ODDS, points: 72 },
  { logOdds: 6.5, points: 84 },
] as const;

/** Points for the chance of exploitation, with EPSS's log-odds moved by `shift`. Null when nothing tells. */
export function likelihoodOf(signals: Signals, shift = 0): number | null {
  const forecast = signals.epss ? logOddsOf(signals.epss.score) + shift : null;
  if (isKnownExploited(signals))
    return pointsAt(Math.max(forecast ?? EXPLOITED_LOG_ODDS, EXPLOITED_LOG_ODDS));
  return forecast === null ? null : pointsAt(forecast);
}

function logOddsOf(probability: number): number {
  return Math.log(probability / (1 - probability));
}

function pointsAt(logOdds: number): number {
  let from: (typeof CURVE)[number] = CURVE[0];
  if (logOdds <= from.logOdds) return from.points;
  for (const to of CURVE) {
    if (logOdds < to.logOdds) {
      return (
        from.points + ((to.points - from.points) * (logOdds - from.logOdds)) / (to.logOdds - from.logOdds)
      );
    }
    from = to;
  }
  return from.points;
}
