import { sortDistinct, sortKeyOf } from './compare';
import type { VersionScheme } from './schemes/registry';
import { splitEpoch, splitRelease } from './schemes/split';

/** The epoch and then each number or word, with zero as empty text so that a missing part equals it. */
function partsOf(version: string): string[] {
  const [epoch = '', text] = splitEpoch(version.trim().toLowerCase());
  const parts =
    splitRelease(text)
      .join('.')
      .match(/\d+|[a-z]+/g) ?? [];
  return [epoch, ...parts].map((part) => part.replace(/^0+/, ''));
}

function sharedLength(a: readonly string[], b: readonly string[]): number {
  const length = Math.max(a.length, b.length);
  let at = 0;
  while (at < length && (a[at] ?? '') === (b[at] ?? '')) at++;
  return at < length ? at : Infinity;
}

/** The first place after `fix` that is off its branch. The next fix tells how narrow the branch is. */
function endOfBranch(parts: readonly string[][], fix: number, nextFix: number): number {
  const sharedWith = (other: number): number => sharedLength(parts[fix] ?? [], parts[other] ?? []);
  const sharedWithNext = sharedWith(nextFix);
  let [low, high] = [fix + 1, nextFix];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sharedWith(middle) > sharedWithNext) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * The lowest listed version that has every flaw's fix, or null if a flaw has none. Each list is one
 * flaw's. A flaw that is fixed in 2.12.2 and 2.15.0 is still there in 2.13.2.
 */
export function versionFixingAll(
  lists: readonly (readonly string[])[],
  scheme: VersionScheme,
): string | null {
  const candidates = sortDistinct(lists.flat(), scheme);
  const placeByKey = new Map(candidates.map((version, place) => [sortKeyOf(version, scheme), place]));
  const parts = candidates.map(partsOf);

  // Each flaw is fixed in some runs of the candidates. Counting at the runs' ends avoids trying every pair.
  const changes = new Map<number, number>();
  const count = (place: number, change: number): unknown =>
    changes.set(place, (changes.get(place) ?? 0) + change);
  for (const fixes of lists) {
    const places = sortDistinct(fixes, scheme).flatMap((fix) => placeByKey.get(sortKeyOf(fix, scheme)) ?? []);
    places.forEach((place, index) => {
      const next = places[index + 1];
      count(place, 1);
      if (next !== undefined) count(endOfBranch(parts, place, next), -1);
    });
  }

  let fixed = 0;
  for (const [place, version] of candidates.entries()) {
    fixed += changes.get(place) ?? 0;
    if (fixed === lists.length) return version;
  }
  return null;
}
