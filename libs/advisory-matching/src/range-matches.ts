import { compareText, maxBy } from '@trisage/collections';
import type { AffectedPackage, AffectedVersions } from './advisory';
import type { PackageQuery } from './package-query';
import { placeInRange, type Range, versionKeyOf } from './ranges';

/** An advisory whose ranges hold a version. */
export interface RangeMatch {
  id: string;
  entries: AffectedVersions[];
  fixedIn: string | null;
  /** The advisory says elsewhere that this version is not meant, so it makes no finding. */
  isSetAside: boolean;
}

export function isOfRelease(entry: AffectedVersions, { release }: PackageQuery): boolean {
  return (entry.release ?? null) === release;
}

/** In the order of their ids. */
export function rangeMatchesOf(query: PackageQuery, affected: readonly AffectedPackage[]): RangeMatch[] {
  const matches = affected.flatMap(({ advisory, entries }): RangeMatch[] => {
    const holding = entries.flatMap((entry) => {
      const place = isOfRelease(entry, query) && placeIn(entry, query);
      return place ? { entry, ...place } : [];
    });
    if (holding.length === 0) return [];
    const meant = holding.filter(({ isSetAside }) => !isSetAside);
    const fixedIn = highestOf(
      query,
      meant.map((one) => one.fixedIn),
    );
    return [
      { id: advisory, entries: holding.map(({ entry }) => entry), fixedIn, isSetAside: meant.length === 0 },
    ];
  });
  return matches.sort((a, b) => compareText(a.id, b.id));
}

export function highestOf({ ecosystem }: PackageQuery, versions: readonly (string | null)[]): string | null {
  return (
    maxBy(
      versions.filter((one) => one !== null),
      (version) => versionKeyOf(ecosystem, version),
    ) ?? null
  );
}

function placeIn(
  entry: AffectedVersions,
  query: PackageQuery,
): Pick<RangeMatch, 'fixedIn' | 'isSetAside'> | null {
  const { ecosystem, version } = query;
  const placeAmong = (ranges: readonly Range[]): { fixedIn: string | null } | undefined =>
    ranges.map((range) => placeInRange(range, ecosystem, version)).find((place) => place !== null);
  const key = versionKeyOf(ecosystem, version);
  const isListed = entry.versions?.some((listed) => versionKeyOf(ecosystem, listed) === key);
  const place = placeAmong(entry.ranges) ?? (isListed ? { fixedIn: null } : null);
  if (!place) return null;
  const stated = entry.statedRanges ? placeAmong(entry.statedRanges) : place;
  return { fixedIn: stated?.fixedIn ?? null, isSetAside: !stated || isOfOtherStream(version, place.fixedIn) };
}

/** Red Hat and its rebuilds keep several versions of some programs side by side, and fix each one apart. */
function isOfOtherStream(installed: string, fixedIn: string | null): boolean {
  if (!fixedIn?.includes('.module')) return false;
  const majorOf = (version: string): string | undefined => /^(?:\d+:)?(\d+)/.exec(version)?.[1];
  return !installed.includes('.module') || majorOf(installed) !== majorOf(fixedIn);
}
