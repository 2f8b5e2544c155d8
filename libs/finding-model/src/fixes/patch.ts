import type { Finding } from '../findings/finding';
import { parseCheck } from './parse-check';
import { hasNoFix } from './remedy';

const NOT_PATCHED = ['end_of_life', 'credentials', 'compromise', 'secret'];

/** Whether a vendor's patch or update closes it, and not a setting, a replacement or a change to one's own code. */
export function hasPatch({ details, fixBasis }: Pick<Finding, 'details' | 'fixBasis'>): boolean {
  const { fixFacts, detection } = details;
  if (fixFacts?.patchReleasedOn) return true;
  if (hasNoFix(details) || NOT_PATCHED.includes(detection?.category ?? '')) return false;
  if (details.fixedVersion !== null || fixBasis?.catalogVersions || fixFacts?.kbs) return true;
  if (details.packageName) return false;
  const { setting, advisory, chain, offersUpdate } = parseCheck(details);
  return !setting && (Boolean(advisory ?? chain) || offersUpdate || details.cveIds.length > 0);
}
