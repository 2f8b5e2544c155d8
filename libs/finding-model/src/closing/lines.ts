import { type Extent, folderInCheckout, type ScannedAsset } from '@trisage/scanner-parsers';
import { compareVersions } from '@trisage/versions';

const PULL_REQUEST_MS = 30 * 86_400_000;
const PULL_REQUEST = /(?<![a-z\d])(?:pr|mr|pull|merge-?request)s?[-_/]?(\d+)(?![a-z\d])/;
/** `release-1.4` and `1.x` are branches, which are maintained beside later ones. */
const RELEASE_BRANCH = /^(?:release|rel|stable|lts)[-_/]v?\d+\.\d+(?![.\d])|^v?\d+(?:\.\d+)?\.x(?![a-z\d])/;
const COMMIT = /^g?(?:[\da-f]{7,}|(?=.*\d)[\da-f]{6})$/;
/** A number, version or timestamp in a tag, or a word that introduces one, such as `build`. */
const STAMP = /^(?:[vrb]?\d+(?:[a-z]\d*|t\d+z?|rc\d+)?|sha(?:256)?|git|commit|rev|build|version|dirty)$/;
/** A bare number may be a build's, a date or a commit. */
const RELEASE = /^v?(\d+(?:\.\d+)+)/;
/** `php8.1` and `jdk-17` are variants, so their numbers are no version of the image. */
const RUNTIME =
  /(?<![a-z])(?:((?:py|python|php|ruby|perl|cuda)\d+)\.|(jdk|jre|temurin|corretto)-)(?=\d{1,2}(?![a-z\d]))/g;
const MAIN_BRANCH = /^(?:main|master|trunk|head)$/;
/** Reports that name no architecture are nearly always for amd64. */
const USUAL_ARCHITECTURE = /^(?:amd64|x86_64)$/;

/** An image's tag without its version, date or commit: `1.25-alpine3.19` belongs to the line `alpine`. */
export function lineOfTag(tag: string): string {
  const text = tag.toLowerCase();
  const pullRequest = PULL_REQUEST.exec(text);
  const [head, matched] = pullRequest
    ? [`pr-${pullRequest[1]}`, PULL_REQUEST]
    : [RELEASE_BRANCH.exec(text)?.[0], RELEASE_BRANCH];
  const words = text
    .replace(matched, '')
    .replace(RUNTIME, '$1$2')
    .split(/[-_.+:]/)
    .filter((word) => word !== '' && !COMMIT.test(word) && !STAMP.test(word))
    // The number in `alpine3.19` or `rc2` changes over time. The one in `jdk17` or `arm64` is part of the name.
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

/** The line that an image's tag, or a project's branch or version, belongs to. Empty for the default one. */
export function lineOfBuild({ attributes: { tag, branch, version = '' } }: ScannedAsset): string {
  return tag ? lineOfTag(tag) : branch ? lineOfBranch(branch) : lineOfTag(version);
}

/** The line for one of several targets uploaded under one asset name. With a scope, only project folders count. */
export function lineOfTarget({ kind, name }: ScannedAsset, uploadedAs: string, hasScope: boolean): string {
  if (name === null || kind === 'host') return '';
  const path = kind === 'project' && !name.includes('://') ? folderInCheckout(name) : null;
  const lastOf = (text: string): string => lineOfTag(text.slice(text.lastIndexOf('/') + 1));
  // A built file's name holds its version.
  if (path !== null && !/\d\.\d/.test(path)) return path === uploadedAs ? '' : path;
  return hasScope || lastOf(name) === lastOf(uploadedAs) ? '' : lastOf(name);
}

/** `2.4.1` for the tag `2.4.1-alpine`. */
export function releaseOf({ attributes: { tag, version } }: ScannedAsset): string | undefined {
  return RELEASE.exec(tag ?? version ?? '')?.[1];
}

/** Whether a release is older than another. A build with no release counts as older; `2.4` is not older than `2.4.1`. */
export function isBehind(release: string | undefined, other: string | undefined): boolean {
  if (release === undefined || other === undefined) return other !== undefined;
  return !other.startsWith(`${release}.`) && compareVersions(release, other) < 0;
}

/** The architecture and category that tell several analyses of one build apart. */
export function variantsOf({ architecture, category }: Extent = {}): string[] {
  return [architecture && !USUAL_ARCHITECTURE.test(architecture) ? architecture : '', category ?? ''].filter(
    Boolean,
  );
}

export function isPullRequest(line: string | undefined): boolean {
  return /^pr-\d/.test(line ?? '');
}

/** Pull requests are soon merged or dropped, so an old build of one no longer keeps findings open. */
export function isPastPullRequest(line: string | undefined, builtAt: string, now: string): boolean {
  return isPullRequest(line) && Date.parse(now) - Date.parse(builtAt) > PULL_REQUEST_MS;
}
