import type { FlawCategory } from '@trisage/cve-model';
import { BAND_MINIMUMS } from './bands';
import { isKnownExploited } from './exploitation';
import { scannerRatingOf } from './rating';
import type { Signals } from './types';

/** How far the scanner showed that an attacker gets in, or that the asset needs work for another reason. */
export type ProofKind = 'compromised' | 'exploited' | 'confirmed' | 'likely' | 'secret' | 'end_of_life';

export interface Proof {
  kind: ProofKind;
  /** The least that the finding scores before its context. */
  floor: number;
  /** The least that it scores in any context. */
  held: number;
}

/** Why a finding matters less than its rating or its CVE suggests. */
export type Discount = 'kernel_headers' | 'negligible' | 'hygiene' | 'distro_low';

const { ACT, ATTEND } = BAND_MINIMUMS;
const LEAST_MEDIUM = 4;
const LEAST_HIGH = 7;
const WAYS_IN: readonly FlawCategory[] = ['compromise', 'credentials', 'code_execution', 'injection'];

/** Each floor is `base + perPoint × the scanner's rating`. */
const PROOFS: Record<ProofKind, { base: number; perPoint: number; held: number }> = {
  compromised: { base: 84, perPoint: 1, held: ACT },
  exploited: { base: 64, perPoint: 2, held: ATTEND },
  confirmed: { base: 58, perPoint: 1.8, held: ATTEND },
  likely: { base: 46, perPoint: 2, held: 0 },
  secret: { base: 40, perPoint: 2.5, held: 0 },
  end_of_life: { base: 36, perPoint: 2.5, held: 0 },
};

export const DISCOUNT_FACTORS: Record<Discount, number> = {
  kernel_headers: 0.4,
  negligible: 0.4,
  hygiene: 0.55,
  distro_low: 0.65,
};

export function proofOf(signals: Signals): Proof | null {
  if (!signals.detection?.category) return null;
  const rating = scannerRatingOf(signals);
  const kind = proofKindOf(signals, rating);
  if (!kind) return null;
  const { base, perPoint, held } = PROOFS[kind];
  return { kind, floor: base + perPoint * rating, held };
}

/** Nothing that is known to be exploited is discounted. */
export function discountOf(signals: Signals): Discount | null {
  const { detection } = signals;
  if (!detection || isKnownExploited(signals) || proofOf(signals)) return null;
  if (detection.category === 'kernel_headers') return 'kernel_headers';
  if (detection.distroRating === 'negligible') return 'negligible';
  if (detection.category === 'hygiene') return 'hygiene';
  return detection.distroRating === 'low' ? 'distro_low' : null;
}

function proofKindOf({ detection, scanner }: Signals, rating: number): ProofKind | null {
  const { category, method, confidence } = detection ?? {};
  if (!category || (rating < LEAST_MEDIUM && method !== 'exploited')) return null;
  if (category === 'secret' || category === 'end_of_life') return category;
  if (!WAYS_IN.includes(category)) return null;

  const isGuess = method === 'banner' || method === 'source' || confidence === 'tentative';
  if (category === 'compromise') {
    if (isGuess) return 'likely';
    return rating >= LEAST_HIGH || method === 'exploited' ? 'compromised' : 'confirmed';
  }
  if (method === 'exploited') return 'exploited';
  // A blank password that was read on the host is there. A missing patch may be out of any attacker's reach.
  if (method === 'local')
    return category === 'credentials' && !needsFoothold(scanner?.cvssVector) ? 'likely' : null;
  if (method === 'banner' || method === 'source') return null;
  if (method === 'probed' && !isGuess) return 'confirmed';
  return needsFoothold(scanner?.cvssVector) ? null : 'likely';
}

/** The attacker must already be on the host, or get a person to help. */
function needsFoothold(vector: string | null | undefined): boolean {
  return vector != null && /\b(?:AV:[LP]|UI:[RAP])\b/.test(vector);
}
