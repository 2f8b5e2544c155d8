import { BAND_MINIMUMS, bandOf } from './bands';
import { businessFactor } from './layers/business';
import { exposureFactor } from './layers/exposure';
import { intelligencePoints } from './layers/intelligence';
import { intrinsicPoints } from './layers/intrinsic';
import { recentListingPoints, temporalPoints } from './layers/temporal';
import { threatPoints } from './layers/threat';
import { validationPoints } from './layers/validation';
import { isLiveThreat } from './likelihood';
import { isKnownLowImpact, ratingOf } from './rating';
import type { AssetContext, LayerName, Layers, Signals, TrisScore } from './types';

/** Changes whenever the same signals would give another score. */
export const TRIS_VERSION = '1.0';

/** Below what the same evidence scores in KEV, so that a listing never lowers a score. */
const MOST_OUTSIDE_KEV = 90;
const KEV_SPREAD_FROM = 40;
const KEV_SPREAD_SHARE = 0.25;

/** The score so far after each baseline layer. */
type BaselineTotals = Record<Exclude<LayerName, 'exposure' | 'business'>, number>;

const REJECTED: BaselineTotals = { intrinsic: 0, threat: 0, temporal: 0, validation: 0, intelligence: 0 };

/** The baseline score, or with a context the contextual one. */
export function score(signals: Signals, context: AssetContext = {}): TrisScore {
  const baseline = isRejected(signals) ? REJECTED : baselineTotals(signals);
  const exposed = scaled(baseline.intelligence, exposureFactor(context));
  const weighed = scaled(exposed, businessFactor(context));
  const exact = settled(signals.kev ? heldAtAttend(weighed) : weighed);
  const whole = Math.round(exact);
  const layers = wholePoints(baseline, signals.kev ? heldAtAttend(exposed) : exposed, whole);
  return { score: whole, exact, band: bandOf(whole), layers };
}

/** A KEV entry is never rejected. */
export function isRejected({ rejected, kev }: Signals): boolean {
  return rejected === true && !kev;
}

function baselineTotals(signals: Signals): BaselineTotals {
  const rating = ratingOf(signals);
  const intrinsic = intrinsicPoints(signals, rating);
  const threat = intrinsic + threatPoints(signals, rating);
  const temporal = threat + temporalPoints(signals, rating);
  const validation = temporal + validationPoints(signals, rating);
  const evidence = validation + intelligencePoints(signals, rating);

  // Both floors come from exploitation, so the threat layer is credited with them.
  const lift = withFloors(signals, evidence) - evidence;
  const listing = recentListingPoints(signals);
  const most = signals.kev ? 100 : MOST_OUTSIDE_KEV;
  return {
    intrinsic,
    threat: Math.min(most, threat + lift),
    temporal: Math.min(most, temporal + lift + listing),
    validation: Math.min(most, validation + lift + listing),
    intelligence: Math.min(most, evidence + lift + listing),
  };
}

function withFloors(signals: Signals, evidence: number): number {
  if (signals.kev) return BAND_MINIMUMS.ACT + KEV_SPREAD_SHARE * Math.max(0, evidence - KEV_SPREAD_FROM);
  return isLiveThreat(signals) && !isKnownLowImpact(signals) ? heldAtAttend(evidence) : evidence;
}

/** The slight slope keeps scores in order where a level floor would tie them. */
function heldAtAttend(value: number): number {
  return Math.max(value, BAND_MINIMUMS.ATTEND + value / 50);
}

/** Raising multiplies the score's odds, so it nears 100 without piling up there, and 0 stays 0. */
function scaled(value: number, factor: number): number {
  return factor <= 1 ? value * factor : (100 * value * factor) / (100 + value * (factor - 1));
}

/** Drops floating-point noise, which would otherwise break ties and tip halves either way. */
function settled(value: number): number {
  return Math.round(value * 1e6) / 1e6;
}

/** Rounding the running totals, and not each layer, makes the layers add up to the score. */
function wholePoints(baseline: BaselineTotals, afterExposure: number, whole: number): Layers {
  const intrinsic = Math.round(settled(baseline.intrinsic));
  const threat = Math.round(settled(baseline.threat));
  const temporal = Math.round(settled(baseline.temporal));
  const validation = Math.round(settled(baseline.validation));
  const intelligence = Math.round(settled(baseline.intelligence));
  const exposure = Math.round(settled(afterExposure));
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
