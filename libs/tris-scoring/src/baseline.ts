import { BAND_MINIMUMS } from './bands';
import { isKnownExploited, isListedExploited } from './exploitation';
import { intelligencePoints } from './layers/intelligence';
import { intrinsicPoints } from './layers/intrinsic';
import { recentListingPoints, temporalPoints } from './layers/temporal';
import { threatPoints } from './layers/threat';
import { validationPoints } from './layers/validation';
import { DISCOUNT_FACTORS, discountOf, proofOf } from './proof';
import { isKnownLowImpact, ratingOf, scannerScoreOf } from './rating';
import type { LayerName, Signals } from './types';

/** Below what the same evidence scores once it is listed, so that a listing never lowers a score. */
const MAX_UNLISTED = 90;
const LISTED_SPREAD_FROM = 40;
const LISTED_SPREAD_SHARE = 0.25;
/** The share of the way to 100 that a proven way in adds to a score above its floor. */
const PROOF_SHARE = 0.15;

/** The score so far after each baseline layer. */
export type BaselineTotals = Record<Exclude<LayerName, 'exposure' | 'business'>, number>;

const NOTHING: BaselineTotals = { intrinsic: 0, threat: 0, temporal: 0, validation: 0, intelligence: 0 };

/** A CVE that is listed as exploited is never rejected. */
export function isRejected(signals: Signals): boolean {
  return signals.rejected === true && !isListedExploited(signals);
}

/** A rejected CVE scores 0, unless the scanner showed the flaw by more than a version match. */
export function scoresZero(signals: Signals): boolean {
  const { detection } = signals;
  return isRejected(signals) && (!detection || detection.method === 'local' || detection.method === 'banner');
}

export function baselineTotals(signals: Signals): BaselineTotals {
  if (scoresZero(signals)) return NOTHING;
  const totals = isRejected(signals) ? NOTHING : cveTotals(signals);
  return withDetection(signals, withScannerFloor(signals, totals));
}

/** Whether the scanner's rating gives more than the CVE's intelligence does. */
export function isRaisedByScanner(signals: Signals): boolean {
  return (
    signals.cveId != null &&
    signals.scanner != null &&
    scannerScoreOf(signals) > cveTotals(signals).intelligence + 1
  );
}

/** The slight slope keeps scores in order where a level floor would tie them. */
export function withFloor(floor: number, value: number): number {
  return Math.max(value, floor + value / 50);
}

function cveTotals(signals: Signals): BaselineTotals {
  const rating = ratingOf(signals);
  const intrinsic = intrinsicPoints(signals, rating);
  const threat = intrinsic + threatPoints(signals, rating);
  const temporal = threat + temporalPoints(signals, rating);
  const validation = temporal + validationPoints(signals, rating);
  const evidence = validation + intelligencePoints(signals, rating);

  // Both floors come from exploitation, so the threat layer is credited with them.
  const lift = withExploitationFloor(signals, evidence) - evidence;
  const listing = recentListingPoints(signals);
  const most = isListedExploited(signals) ? 100 : MAX_UNLISTED;
  return {
    intrinsic,
    threat: Math.min(most, threat + lift),
    temporal: Math.min(most, temporal + lift + listing),
    validation: Math.min(most, validation + lift + listing),
    intelligence: Math.min(most, evidence + lift + listing),
  };
}

function withExploitationFloor(signals: Signals, evidence: number): number {
  if (isListedExploited(signals))
    return BAND_MINIMUMS.ACT + LISTED_SPREAD_SHARE * Math.max(0, evidence - LISTED_SPREAD_FROM);
  return isKnownExploited(signals) && !isKnownLowImpact(signals)
    ? withFloor(BAND_MINIMUMS.ATTEND, evidence)
    : evidence;
}

/** Naming a CVE never lowers a finding, so it scores at least what the scanner's rating alone would give. */
function withScannerFloor(signals: Signals, totals: BaselineTotals): BaselineTotals {
  if (!signals.cveId || !signals.scanner) return totals;
  const total = totals.intelligence;
  // The slope orders the findings on one floor, and is far too small to show.
  const lift = Math.max(0, scannerScoreOf(signals) + total / 10_000 - total);
  return {
    intrinsic: totals.intrinsic + lift,
    threat: totals.threat + lift,
    temporal: totals.temporal + lift,
    validation: totals.validation + lift,
    intelligence: total + lift,
  };
}

/** The validation layer is credited with what the scanner showed, for better or worse. */
function withDetection(signals: Signals, totals: BaselineTotals): BaselineTotals {
  if (!signals.detection) return totals;
  const total = totals.intelligence;
  const change = afterDetection(signals, total) - total;
  return { ...totals, validation: totals.validation + change, intelligence: total + change };
}

function afterDetection(signals: Signals, total: number): number {
  const discount = discountOf(signals);
  if (discount) return total * DISCOUNT_FACTORS[discount];
  const proof = proofOf(signals);
  if (!proof) return total;
  return Math.max(
    withFloor(proof.floor, total),
    proof.held > 0 ? total + (100 - total) * PROOF_SHARE : total,
  );
}
