import type { DetectionMethod, FlawCategory } from '@trisage/cve-model';
import { isListedExploited } from './exploitation';
import { type Discount, discountOf, proofOf } from './proof';
import type { Signals } from './types';
import { finderOf } from './wording';

/** A clause for `reasoning`, and a few words for `headline`. */
type Wording = readonly [clause: string, fact: string];

const DISCOUNT_WORDS: Record<Discount, Wording> = {
  kernel_headers: [
    "The package holds only the kernel's headers, so the flawed code does not run from it",
    'kernel headers only',
  ],
  negligible: ['The distribution rates this flaw negligible', 'negligible, per the distribution'],
  hygiene: ['This is a matter of hardening, with no known exploitation', 'hardening'],
  distro_low: ['The distribution rates this flaw low', 'low, per the distribution'],
};

const WAY_IN_WORDS: Partial<Record<FlawCategory, Wording>> = {
  compromise: ['a backdoor or malware', 'backdoor or malware'],
  credentials: ['a way in with default or missing credentials', 'default or missing credentials'],
  code_execution: ['a way to run code', 'code execution'],
  injection: ['an injection flaw', 'injection'],
};

const UNPROVEN_WORDS: Partial<Record<DetectionMethod, string>> = {
  banner: 'inferred it from a banner or a version number, and did not test it',
  source: 'found it by reading code or settings, and did not test it',
};

/** Whether what the scanner showed outweighs what is known of the CVE. */
export function isDecidedByDetection(signals: Signals): boolean {
  const kind = proofOf(signals)?.kind;
  return kind === 'compromised' || (!isListedExploited(signals) && (kind ?? discountOf(signals)) !== null);
}

export function detectionClause(signals: Signals): string | null {
  const { method, category } = signals.detection ?? {};
  const caveat = method && (category || signals.cveId) ? UNPROVEN_WORDS[method] : null;
  return wordingOf(signals)?.[0] ?? (caveat ? `The ${finderOf(signals)} ${caveat}` : null);
}

export function detectionFact(signals: Signals): string | null {
  return wordingOf(signals)?.[1] ?? null;
}

function wordingOf(signals: Signals): Wording | null {
  const discount = discountOf(signals);
  if (discount) return DISCOUNT_WORDS[discount];
  const { category, method, confidence } = signals.detection ?? {};
  const [what, short] = (category && WAY_IN_WORDS[category]) ?? [];
  const finder = finderOf(signals);
  switch (proofOf(signals)?.kind) {
    case 'compromised':
      return [`The ${finder} found ${what} on this asset, so treat it as compromised`, `${short} found`];
    case 'exploited':
      return [`The ${finder} found ${what}, and got in by it`, `${short}, exploited`];
    case 'confirmed':
      return [`The ${finder} tested this asset and found ${what}`, `${short}, confirmed`];
    case 'likely': {
      const isGuess = confidence === 'tentative' || method === 'banner' || method === 'source';
      return isGuess
        ? [`The ${finder} suspects ${what}, but did not confirm it`, `${short}, suspected`]
        : [`The ${finder} reports ${what} on this asset`, `${short} reported`];
    }
    case 'secret':
      return [`The ${finder} found a secret, which anyone who can read it can use`, 'leaked secret'];
    case 'end_of_life':
      return ['Its maker no longer supports this software, so new flaws will not be fixed', 'end of life'];
    case undefined:
      return null;
  }
}
