import type { Extent, ScannedAsset } from '@trisage/scanner-parsers';

const PULL_REQUEST_MS = 30 * 86_400_000;
const PULL_REQUEST = /(?<![a-z\d])(?:pr|mr|pull|merge-?request)s?[-_/]?(\d+)(?![a-z\d])/;
/** `release-1.4` and `1.x` are branches, which are maintained beside later ones. */
const RELEASE_BRANCH = /^(?:release|rel|stable|lts)[-_/]v?\d+\.\d+(?![.\d])|^v?\d+(?:\.\d+)?\.x(?![a-z\d])/;
const COMMIT = /^g?(?:[\da-f]{7,}|(?=.*\d)[\da-f]{6})$/;
/** A number, a version or a timestamp, and the words that only announce one. */
const STAMP = /^(?:[vrb]?\d+(?:[a-z]\d*|t\d+z?|rc\d+)?|sha(?:256)?|git|commit|rev|build|version|dirty)$/;
const RELEASE = /^v?(\d+\.\d+)(?!\d)/;
const MAIN_BRANCH = /^(?:main|master|trunk|head)$/;
/** Reports that name no architecture are nearly always of this one. */
const USUAL_ARCHITECTURE = /^(?:amd64|x86_64)$/;

/** What is left of an image's tag without its version, date or commit: `1.25-alpine3.19` is of the line `alpine`. */
export function lineOfTag(tag: string): string {
  const text = tag.toLowerCase();
  const pullRequest = PULL_REQUEST.exec(text);
  const [head, matched] = pullRequest
    ? [`pr-${pullRequest[1]}`, PULL_REQUEST]
    : [RELEASE_BRANCH.exec(text)?.[0], RELEASE_BRANCH];
  const words = text
    .replace(matched, '')
    .split(/[-_.+]/)
    .filter((word) => word !== '' && !COMMIT.test(word) && !STAMP.test(word))
    // The number in `alpine3.19` and `rc2` moves on with the line. That in `jdk17` and `arm64` names it.
    .map((word) => word.replace(/^(alpine|rc|alpha|beta|build|nightly|snapshot|dev)\d+$/, '$1'));
  return [...(head ? [head] : []), ...words].join('-');
}

export function lineOfBranch(branch: string): string {
  const name = branch.replace(/^(?:refs\/)?(?:heads\/|remotes\/)?(?:origin\/)?/, '');
  const pullRequest = /^(?:pull|merge-requests)\/(\d+)\//.exec(name)?.[1];
  if (pullRequest) return `pr-${pullRequest}`;
  if (name.startsWith('tags/')) return ['tags', lineOfTag(name.slice(5))].filter(Boolean).join('-');
  return MAIN_BRANCH.test(name.toLowerCase()) ? '' : name;
}

/** The line that an image's tag or a project's branch belongs to. Empty for the default one. */
export function lineOfBuild({ attributes: { tag, branch } }: ScannedAsset): string {
  return tag ? lineOfTag(tag) : branch ? lineOfBranch(branch) : '';
}

/** `2.4` for the tag `2.4.1-alpine`. */
export function releaseOf({ attributes: { tag } }: ScannedAsset): string | undefined {
  return RELEASE.exec(tag ?? '')?.[1];
}

/** What else sets one of several analyses of a build apart. */
export function variantsOf({ architecture, category }: Extent = {}): string[] {
  return [architecture && !USUAL_ARCHITECTURE.test(architecture) ? architecture : '', category ?? ''].filter(
    Boolean,
  );
}

/** A pull request is soon merged or dropped, so a build of it that is this old no longer speaks for it. */
export function isPastPullRequest(line: string | undefined, builtAt: string, now: string): boolean {
  return /^pr-\d/.test(line ?? '') && Date.parse(now) - Date.parse(builtAt) > PULL_REQUEST_MS;
}
