import type { Scheme } from './scheme';
import { isNumber, numberKey, ranks, textKey } from './sort-key';
import { splitAtLast, splitEpoch } from './split';

const RANK = ranks('tilde', 'end', 'caret', 'word', 'number');

function segmentKey(segment: string): string {
  if (segment === '~') return RANK.tilde;
  if (segment === '^') return RANK.caret;
  return isNumber(segment) ? RANK.number + numberKey(segment) : RANK.word + textKey(segment);
}

function partKey(part: string): string {
  return (part.match(/\d+|[A-Za-z]+|[~^]/g) ?? []).map(segmentKey).join('') + RANK.end;
}

/** RPM's `epoch:version-release`. */
export const redhat: Scheme = {
  hasEpoch: true,
  sortKey(version) {
    const [epoch, rest] = splitEpoch(version);
    const [upstream, release] = splitAtLast(rest, '-');
    return numberKey(epoch) + partKey(upstream) + (release === undefined ? '' : partKey(release));
  },
};
