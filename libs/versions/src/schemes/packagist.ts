import type { Scheme } from './scheme';
import { isNumber, numberKey, ranks } from './sort-key';

const RANK = ranks('unknown', 'dev', 'alpha', 'beta', 'candidate', 'end', 'number', 'patch');

/** PHP knows a stability by how its word starts, and only `RC` in capitals. */
const STABILITIES = [
  ['dev', RANK.dev],
  ['a', RANK.alpha],
  ['b', RANK.beta],
  ['rc', RANK.candidate],
  ['RC', RANK.candidate],
  ['p', RANK.patch],
] as const;

function partKey(part: string): string {
  if (isNumber(part)) return RANK.number + numberKey(part);
  return STABILITIES.find(([start]) => part.startsWith(start))?.[1] ?? RANK.unknown;
}

/** PHP's `version_compare`, by which advisories for Composer's packages are matched. */
export const packagist: Scheme = {
  // 3.0 sorts below 3.0.0-beta, 3.0-p1 above 3.0.1, and 1.9.0-BETA.1 below 1.9.0-ALPHA.2.
  mayMisorder: (version) => /^v?\d+(?:\.\d+)?(?![\d.])|ALPHA|BETA/.test(version),
  sortKey: (version) =>
    (version.replace(/^v/i, '').match(/\d+|[a-z]+/gi) ?? []).map(partKey).join('') + RANK.end,
};
