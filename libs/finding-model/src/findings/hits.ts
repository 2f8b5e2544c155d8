import { groupBy } from '@trisage/collections';
import type { Hit } from '@trisage/scanner-parsers';

/** The nearest hit is an unambiguous match only if every other hit is this many times as far away. */
const CLEAR_MARGIN = 3;

export interface Located {
  hit: Hit;
}

export interface Pair<Known, Seen> {
  known: Known;
  seen: Seen;
  /** It may be a new hit, which must not inherit a decision. */
  isAmbiguous: boolean;
}

/** Matching passes, the most reliable first. A hit with no key for a pass is skipped in it. */
const PASSES: readonly {
  keyOf(hit: Hit): string | undefined;
  /** False for two hits that are surely different, and null for two that may be. */
  agree(known: Hit, seen: Hit): boolean | null;
  /** Whether this pass may reopen a fixed hit at another line number. */
  reopens: boolean;
}[] = [
  { keyOf: ({ fingerprint }) => fingerprint, agree: () => true, reopens: true },
  {
    keyOf: ({ snippet }) => snippet,
    agree: (a, b) => (differ(a, b, 'fingerprint') ? null : true),
    reopens: true,
  },
  { keyOf: ({ shape }) => shape, agree: mayBeOne, reopens: false },
  {
    keyOf: () => '',
    agree: (a, b) => mayBeOne(a, b) && (differ(a, b, 'shape') && a.line !== b.line ? null : true),
    reopens: false,
  },
];

/** Tells which of one rule's hits in one file are those known before, although their lines may have shifted. */
export function pairHits<Known extends Located & { isClosed: boolean }, Seen extends Located>(
  known: readonly Known[],
  seen: readonly Seen[],
): Pair<Known, Seen>[] {
  const pairs: Pair<Known, Seen>[] = [];
  const paired = new Set<Located>();
  const lines = new Set(seen.map(({ hit }) => hit.line));
  for (const { keyOf, agree, reopens } of PASSES) {
    const byKey = <T extends Located>(all: readonly T[]): Map<string | undefined, T[]> =>
      groupBy(
        all.filter((one) => !paired.has(one)),
        ({ hit }) => keyOf(hit),
      );
    const [waiting, open, closed] = [
      byKey(seen),
      byKey(known.filter((one) => !one.isClosed)),
      byKey(known.filter((one) => one.isClosed && (reopens || lines.has(one.hit.line)))),
    ];
    for (const [key, hits] of waiting) {
      if (key === undefined) continue;
      for (const candidates of [open.get(key), closed.get(key)]) {
        for (const pair of byLine(
          candidates ?? [],
          hits.filter((one) => !paired.has(one)),
        )) {
          const verdict = agree(pair.known.hit, pair.seen.hit);
          if (verdict === false) continue;
          pairs.push({ ...pair, isAmbiguous: pair.isAmbiguous || verdict === null });
          paired.add(pair.known).add(pair.seen);
        }
      }
    }
  }
  return pairs;
}

function differ(a: Hit, b: Hit, field: 'fingerprint' | 'snippet' | 'shape'): boolean {
  return a[field] !== undefined && b[field] !== undefined && a[field] !== b[field];
}

function mayBeOne(a: Hit, b: Hit): boolean {
  return !differ(a, b, 'fingerprint') && !differ(a, b, 'snippet');
}

const lineOf = ({ hit }: Located): number => hit.line ?? 0;

/** Pairs hits in order if none was added or removed. Otherwise it pairs those that are nearest to each other. */
function byLine<Known extends Located, Seen extends Located>(
  someKnown: readonly Known[],
  someSeen: readonly Seen[],
): Pair<Known, Seen>[] {
  const known = someKnown.toSorted((a, b) => lineOf(a) - lineOf(b));
  const seen = someSeen.toSorted((a, b) => lineOf(a) - lineOf(b));
  const [before, after] = [known.map(lineOf), seen.map(lineOf)];
  const [nearestSeen, nearestKnown] = [nearest(before, after), nearest(after, before)];
  const isInOrder = keptTheirOrder(before, after);
  return known.flatMap((one, at) => {
    const partner = isInOrder ? at : (nearestSeen[at] ?? -1);
    const other = seen[partner];
    if (!other || (!isInOrder && nearestKnown[partner] !== at)) return [];
    const otherDistances = [
      ...[after[partner - 1], after[partner + 1]].map((line) => Math.abs((line ?? Infinity) - lineOf(one))),
      ...[before[at - 1], before[at + 1]].map((line) => Math.abs((line ?? Infinity) - lineOf(other))),
    ];
    const isClear = Math.min(...otherDistances) >= CLEAR_MARGIN * Math.abs(lineOf(other) - lineOf(one));
    return { known: one, seen: other, isAmbiguous: !isInOrder && !isClear };
  });
}

/** False if a hit now has another hit's old line number, unless all of them moved by the same distance. */
function keptTheirOrder(before: readonly number[], after: readonly number[]): boolean {
  if (before.length !== after.length) return false;
  const shifts = after.map((line, at) => line - (before[at] ?? 0));
  const earlier = new Set(before);
  return new Set(shifts).size <= 1 || after.every((line, at) => shifts[at] === 0 || !earlier.has(line));
}

/** For each of the sorted `lines`, the index of the nearest of the sorted `others`. */
function nearest(lines: readonly number[], others: readonly number[]): number[] {
  let at = 0;
  return lines.map((line) => {
    const distance = (index: number): number => Math.abs((others[index] ?? Infinity) - line);
    while (at + 1 < others.length && distance(at + 1) <= distance(at)) at++;
    return at;
  });
}
