import { compareText } from '@trisage/collections';

/** Words that mark a version as coming before its release. */
const PRE_RELEASE = /^(~|alpha|beta|rc|pre|dev|snapshot|m)$/;

function partsOf(version: string): { epoch: number; parts: string[] } {
  const [, epoch = '0', rest = ''] = /^(?:(\d+):)?v?(.*)$/s.exec(version.trim().toLowerCase()) ?? [];
  // A dash starts the packager's revision, which counts only after all of the upstream version.
  return { epoch: Number(epoch), parts: rest.match(/\d+|[a-z]+|~|-(?=r?\d)/g) ?? [] };
}

/** Pre-release marks, then the end of the version, then a revision, then letters, then numbers. */
function rankOf(part: string | undefined): number {
  if (part === undefined) return 1;
  if (part === '-') return 2;
  return /^\d/.test(part) ? 4 : PRE_RELEASE.test(part) ? 0 : 3;
}

/** Of two parts of one rank. Numbers can be too long for a double. */
function compareParts(x: string, y: string): number {
  if (!/^\d/.test(x)) return compareText(x, y);
  const [a, b] = [x.replace(/^0+/, ''), y.replace(/^0+/, '')];
  return a.length - b.length || compareText(a, b);
}

/** An order that agrees with semver, Debian, RPM, Alpine and Maven on the versions that scanners report. */
export function compareVersions(left: string, right: string): number {
  const [a, b] = [partsOf(left), partsOf(right)];
  if (a.epoch !== b.epoch) return a.epoch - b.epoch;
  for (let at = 0; at < Math.max(a.parts.length, b.parts.length); at++) {
    const [x, y] = [a.parts[at], b.parts[at]];
    const order = rankOf(x) - rankOf(y) || compareParts(x ?? '', y ?? '');
    if (order !== 0) return order;
  }
  return 0;
}

/** The fixes on each release branch (`2.3.1, 2.12.2, 2.15.0`), lowest first. */
export function listedFixes(fixedVersions: string): string[] {
  const options = fixedVersions.split(/\s*,\s*|\s+\/\s+/).filter((option) => option !== '');
  // A range such as ">= 1.2, < 2" is not a list.
  const isList = options.length > 1 && options.every((option) => /^v?\d\S*$/.test(option));
  return isList ? options.sort(compareVersions) : [fixedVersions];
}

/** Those of the listed fixes that would be an upgrade, nearest first; else the last one. */
export function fixesAbove(fixedVersions: string, installed: string | null): string[] {
  const options = listedFixes(fixedVersions);
  const above = options.filter((option) => installed !== null && compareVersions(option, installed) > 0);
  return above.length > 0 ? above : options.slice(-1);
}

/** The lowest listed version that has every flaw's fix. Each list is one flaw's, lowest first. */
export function versionFixingAll(lists: readonly (readonly string[])[]): string | null {
  const candidates = [...new Set(lists.flat())].sort(compareVersions);
  return candidates.find((version) => lists.every((fixes) => hasFix(version, fixes))) ?? null;
}

/** A flaw fixed in 2.12.2 and 2.15.0 is still there in 2.13.2. */
function hasFix(version: string, fixes: readonly string[]): boolean {
  const at = fixes.findLastIndex((fix) => compareVersions(fix, version) <= 0);
  const [fix, next] = [fixes[at], fixes[at + 1]];
  if (fix === undefined || next === undefined) return fix !== undefined;
  const [own, nextParts, given] = [partsOf(fix).parts, partsOf(next).parts, partsOf(version).parts];
  const branch = own.slice(0, own.findIndex((part, index) => part !== nextParts[index]) + 1);
  return branch.every((part, index) => part === given[index]);
}
