import type { Scheme } from './scheme';
import { numberKey, ranks, releaseKey, textKey } from './sort-key';
import { splitRelease } from './split';

const STAGE = ranks('dev', 'alpha', 'beta', 'pre', 'release');

/** Patches are lettered: 1.0.2, 1.0.2a to 1.0.2z, then 1.0.2za. A build's `-fips` does not count. */
export const openssl: Scheme = {
  sortKey(version) {
    const [release, rest] = splitRelease(version.toLowerCase());
    const preRelease = /(dev|alpha|beta|pre)[-.]?(\d*)/.exec(rest);
    const patch = /^[a-z]*/.exec(rest.slice(0, preRelease?.index))?.[0] ?? '';
    const stage = (preRelease?.[1] ?? 'release') as keyof typeof STAGE;
    return releaseKey(release) + textKey(patch) + STAGE[stage] + numberKey(preRelease?.[2]);
  },
};
