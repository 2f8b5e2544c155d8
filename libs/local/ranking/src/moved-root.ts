import { posix } from 'node:path';
import { groupBy, maxBy } from '@trisage/collections';
import type { KnownFinding } from '@trisage/finding-model';

/** A name that more files share, such as `index.js`, says too little. */
const MOST_NAMESAKES = 10;

/**
 * The two sides of a pull request are often checked out to two folders, which a scanner puts into its paths.
 * This spells the earlier hits' files as the present ones, if one such change explains more files than none does.
 */
export function withPresentRoot(
  earlier: readonly KnownFinding[],
  present: readonly KnownFinding[],
): KnownFinding[] {
  const filesOf = (all: readonly KnownFinding[]): Set<string> =>
    new Set(all.flatMap(({ hits, location }) => (hits ? location : [])));
  const [before, now] = [filesOf(earlier), filesOf(present)];
  const byName = groupBy(now, (file) => posix.basename(file));
  const moves = [...before].flatMap((file) => {
    const namesakes = byName.get(posix.basename(file)) ?? [];
    if (now.has(file) || namesakes.length > MOST_NAMESAKES) return [];
    return namesakes.toSorted((a, b) => a.length - b.length).map((moved) => rootsOf(file, moved));
  });
  const alike = maxBy(groupBy(moves, (roots) => roots.join('\0')).values(), ({ length }) => length) ?? [];
  const [[from, to] = ['', '']] = alike;
  if (alike.length <= [...before].filter((file) => now.has(file)).length) return [...earlier];
  return earlier.map((one) =>
    one.hits && one.location.startsWith(from)
      ? { ...one, location: to + one.location.slice(from.length) }
      : one,
  );
}

/** What stands before the segments that both paths end in. */
function rootsOf(file: string, other: string): [string, string] {
  const [a, b] = [file.split('/'), other.split('/')];
  while (a.length > 0 && a.at(-1) === b.at(-1)) for (const segments of [a, b]) segments.pop();
  const folderOf = (segments: string[]): string => segments.map((segment) => `${segment}/`).join('');
  return [folderOf(a), folderOf(b)];
}
