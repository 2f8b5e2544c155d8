import { BAND_MINIMUMS, bandOf } from './bands';
import { type BaselineTotals, baselineTotals, withFloor, scoresZero } from './baseline';
import { checkInput } from './check-input';
import { isListedExploited } from './exploitation';
import { businessFactor } from './layers/business';
import { exposureFactor } from './layers/exposure';
import { discountOf, proofOf } from './proof';
import type { AssetContext, Layers, Signals, TrisScore } from './types';

/** Changes whenever the same signals would give another score. */
export const TRIS_VERSION = '2.0';

/** The baseline score, or with a context the contextual one. Input of the wrong shape is a TypeError. */
export function score(signals: Signals, context: AssetContext = {}): TrisScore {
  checkInput(signals, context);
  const baseline = baselineTotals(signals);
  const exposed = scaled(baseline.intelligence, exposureFactor(context));
  const weighed = scaled(exposed, businessFactor(context));
  const exact = denoised(withinLimits(signals, weighed));
  const whole = Math.round(exact);
  const layers = wholePoints(baseline, withinLimits(signals, exposed), whole);
  return { score: whole, exact, band: bandOf(whole), layers };
}

/** The least that any context leaves of the score. */
export function leastInContext(signals: Signals): number {
  if (scoresZero(signals)) return 0;
  return Math.max(isListedExploited(signals) ? BAND_MINIMUMS.ATTEND : 0, proofOf(signals)?.held ?? 0);
}

function withinLimits(signals: Signals, value: number): number {
  if (discountOf(signals)) return Math.min(value, BAND_MINIMUMS.ATTEND - 2 + value / 70);
  const least = leastInContext(signals);
  return least > 0 ? withFloor(least, value) : value;
}

/** Raising multiplies the score's odds, so it nears 100 without piling up there, and 0 stays 0. */
function scaled(value: number, factor: number): number {
  return factor <= 1 ? value * factor : (100 * value * factor) / (100 + value * (factor - 1));
}

/** Drops floating-point noise, which would otherwise break ties and tip halves either way. */
function denoised(value: number): number {
  return Math.round(value * 1e6) / 1e6;
}

/** Rounding the running totals, and not each layer, makes the layers add up to the score. */
function wholePoints(baseline: BaselineTotals, afterExposure: number, whole: number): Layers {
  const intrinsic = Math.round(denoised(baseline.intrinsic));
  const threat = Math.round(denoised(baseline.threat));
  const temporal = Math.round(denoised(baseline.temporal));
  const validation = Math.round(denoised(baseline.validation));
  const intelligence = Math.round(denoised(baseline.intelligence));
  const exposure = Math.round(denoised(afterExposure));
  return {
    intrinsic,
    threat: threat - intrinsic,
    temporal: temporal - threat,
    validation: validation - temporal,
    intelligence: intelligence - validation,
    exposure: exposure - intelligence,
    business: whole - exposure,
  };
}
