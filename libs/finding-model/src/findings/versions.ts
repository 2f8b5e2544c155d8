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

/** An order that agrees with semver, Debian, RPM, Alpine and Maven on the versions that scanners report. */
export function compareVersions(left: string, right: string): number {
  const [a, b] = [partsOf(left), partsOf(right)];
  if (a.epoch !== b.epoch) return a.epoch - b.epoch;
  for (let at = 0; at < Math.max(a.parts.length, b.parts.length); at++) {
    const [x, y] = [a.parts[at], b.parts[at]];
    const order = rankOf(x) - rankOf(y) || (x ?? '').localeCompare(y ?? '', 'en', { numeric: true });
    if (order !== 0) return order;
  }
  return 0;
}

export function highestVersion(versions: readonly string[]): string | null {
  return versions.toSorted(compareVersions).at(-1) ?? null;
}

/** Of a list of fixes on several branches (`2.3.1, 2.12.2, 2.15.0`), the nearest above what is installed. */
export function nearestFix(fixedVersions: string, installed: string | null): string {
  const options = fixedVersions.split(/\s*,\s*|\s+\/\s+/).filter((option) => option !== '');
  // A range such as ">= 1.2, < 2" is not a list.
  if (options.length < 2 || !options.every((option) => /^v?\d\S*$/.test(option))) return fixedVersions;
  options.sort(compareVersions);
  const above =
    installed === null ? undefined : options.find((option) => compareVersions(option, installed) > 0);
  return above ?? options.at(-1) ?? fixedVersions;
}
