import type { Scheme } from './scheme';
import { isNumber, isZero, numberKey, ranks, textKey } from './sort-key';

const RANK = ranks('word', 'zeroBeforeWord', 'end', 'number');

/** `Gem::Version`: any letter makes a pre-release, and a missing segment counts as zero. */
export const rubygems: Scheme = {
  sortKey(version) {
    const segments = version.replaceAll('-', '.pre.').match(/\d+|[A-Za-z]+/g) ?? [];
    let key = '';
    let zeros = 0;
    let isPreRelease = false;
    for (const segment of segments) {
      if (isZero(segment)) {
        zeros++;
        continue;
      }
      if (isNumber(segment)) {
        key += (RANK.number + numberKey('0')).repeat(zeros) + RANK.number + numberKey(segment);
      } else {
        // Only the zeros before the first word are ignored: 1.0.a is 1.a.
        key += RANK.zeroBeforeWord.repeat(isPreRelease ? zeros : 0) + RANK.word + textKey(segment);
        isPreRelease = true;
      }
      zeros = 0;
    }
    return key + RANK.end;
  },
};
