import type { Scheme } from './scheme';
import { numberKey, ranks } from './sort-key';
import { splitAtLast, splitEpoch } from './split';

const RANK = ranks('tilde', 'end', 'letter', 'other');

function characterKey(character: string): string {
  if (character === '~') return RANK.tilde;
  return (/[A-Za-z]/.test(character) ? RANK.letter : RANK.other) + character;
}

/** Text and numbers take turns, starting with text, which may be empty. */
function partKey(part: string): string {
  let key = '';
  for (const [whole, text = '', digits] of part.matchAll(/(\D*)(\d*)/g)) {
    if (whole === '' && key !== '') break;
    key += Array.from(text, characterKey).join('') + RANK.end + numberKey(digits);
  }
  return key + RANK.end;
}

/** Debian Policy, section 5.6.12. */
export const debian: Scheme = {
  hasEpoch: true,
  sortKey(version) {
    const [epoch, rest] = splitEpoch(version);
    const [upstream, revision = ''] = splitAtLast(rest, '-');
    return numberKey(epoch) + partKey(upstream) + partKey(revision);
  },
};
