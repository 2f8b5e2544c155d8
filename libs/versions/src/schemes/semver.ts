import type { Scheme } from './scheme';
import { isNumber, listKey, numberKey, ranks, releaseKey, textKey } from './sort-key';
import { splitAtFirst, splitRelease } from './split';

const IDENTIFIER = ranks('number', 'word');
const STAGE = ranks('preRelease', 'release');

function identifiersKey(dotted: string): string {
  return listKey(
    dotted
      .split('.')
      .map((part) =>
        isNumber(part) ? IDENTIFIER.number + numberKey(part) : IDENTIFIER.word + textKey(part),
      ),
  );
}

function precedenceKey(version: string): string {
  const [release, rest] = splitRelease(splitAtFirst(version, '+')[0]);
  const stage = rest === '' ? STAGE.release : STAGE.preRelease + identifiersKey(rest.replace(/^[-.]/, ''));
  return releaseKey(release) + stage;
}

/** Semantic Versioning 2.0.0, with any count of numbers. */
export const semver: Scheme = { sortKey: precedenceKey };

/** NuGet ignores letter case. */
export const nuget: Scheme = { sortKey: (version) => precedenceKey(version.toLowerCase()) };

/** Dart's pub also orders builds, and puts them after the version that has none. */
export const pub: Scheme = {
  sortKey(version) {
    const [, build] = splitAtFirst(version, '+');
    return precedenceKey(version) + (build === undefined ? '' : identifiersKey(build));
  },
};
