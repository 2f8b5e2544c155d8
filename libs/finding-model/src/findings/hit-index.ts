import { groupBy, maxBy } from '@trisage/collections';
import type { Hit } from '@trisage/scanner-parsers';
import type { LineScan } from '../closing/line-scans';
import type { Observation, ObservationLookup } from '../reports/sighting';
import { type History, isOfLine, isSameScanner, lastPeriod } from './history';
import { type Pair, pairHits } from './hits';

interface KnownHit {
  history: History;
  rule: string;
  hit: Hit;
  isClosed: boolean;
  /** Release 0.1.0 stored it, with another spelling of its path. */
  isOld: boolean;
}

type SeenHit = Observation & { hit: Hit };

const EXACT_PLACES = 2;
/** Ways to match a hit's file, the most reliable first. Each gives a key that both hits must share. */
const PLACES: readonly { ofKnown(known: KnownHit): string | null; ofSeen(seen: SeenHit): string | null }[] = [
  { ofKnown: ({ history }) => history.location, ofSeen: ({ location }) => location },
  {
    ofKnown: ({ history, isOld }) => (isOld ? history.location : null),
    ofSeen: (seen) => seen.formerLocation ?? null,
  },
  // With the project's root unknown, another checkout folder changes the start of every path.
  ...[5, 4, 3, 2].map((segments): (typeof PLACES)[number] => ({
    ofKnown: ({ history, hit, isOld }) =>
      hit.isPathAbsolute || isOld ? endOf(history.location, segments) : null,
    ofSeen: ({ location, hit }) => (hit.isPathAbsolute ? endOf(location, segments) : null),
  })),
  {
    ofKnown: ({ history, hit }) => (hit.isPathAbsolute ? endOf(history.location, 1) + sameCode(hit) : null),
    ofSeen: ({ location, hit }) => (hit.isPathAbsolute ? endOf(location, 1) + sameCode(hit) : null),
  },
];

/** The findings that a scan's hits in source code belong to, by observation id. A new hit has no entry. */
export function findingsOfHits(
  lineScan: LineScan,
  shown: readonly Observation[],
  histories: readonly History[],
  observation: ObservationLookup,
): Map<number, { history: History; isAmbiguous: boolean }> {
  const found = new Map<number, { history: History; isAmbiguous: boolean }>();
  let seen = shown.filter((one): one is SeenHit => one.hit !== undefined);
  let known =
    seen.length > 0 ? histories.flatMap((history) => knownHitsOf(history, lineScan, observation)) : [];
  for (const [pass, { ofKnown, ofSeen }] of PLACES.entries()) {
    const candidates = groupBy(known, (one) => keyOf(one.rule, ofKnown(one)));
    const taken = new Set<KnownHit>();
    for (const [key, hits] of groupBy(seen, (one) => keyOf(one.flaw.rule, ofSeen(one)))) {
      if (key === null) continue;
      // One old finding can stand for two files, and then goes to the first.
      const places = new Map<History, string>();
      for (const { known: match, seen: hit, isAmbiguous } of pairsOf(candidates.get(key) ?? [], hits)) {
        const { history } = match;
        if ((places.get(history) ?? hit.location) !== hit.location) continue;
        places.set(history, hit.location);
        found.set(hit.id, { history, isAmbiguous });
        taken.add(match);
      }
    }
    const claimed = new Set([...taken].map(({ history }) => history));
    known = known.filter(({ history }) => !claimed.has(history));
    seen = seen.filter(({ id }) => !found.has(id));
    // Where most hits are at their old paths the checkout has not moved, so another path is another file.
    if (pass === EXACT_PLACES - 1 && found.size >= seen.length) break;
  }
  return found;
}

/** An old finding that names no line stood for all the hits of its rule there, and nothing tells them apart. */
function pairsOf(known: readonly KnownHit[], seen: readonly SeenHit[]): Pair<KnownHit, SeenHit>[] {
  const whole = known.find(({ isOld, hit }) => isOld && hit.line === null);
  return whole ? seen.map((one) => ({ known: whole, seen: one, isAmbiguous: false })) : pairHits(known, seen);
}

/** The hits as this line last reported them, or else as the latest other line did, since line numbers vary by branch. */
function knownHitsOf(history: History, lineScan: LineScan, observation: ObservationLookup): KnownHit[] {
  const trails = history.trails.filter((trail) => isSameScanner(trail, lineScan));
  const trail = trails.find((one) => isOfLine(one, lineScan)) ?? maxBy(trails, ({ lastSeen }) => lastSeen);
  const isClosed = lastPeriod(history).to !== null;
  return (trail?.observationIds ?? []).map(observation).map(({ flaw, hit, evidenceLine }) => ({
    history,
    rule: flaw.rule,
    hit: hit ?? { line: evidenceLine ?? null },
    isClosed,
    isOld: hit === undefined,
  }));
}

function keyOf(rule: string, place: string | null): string | null {
  return place === null ? null : `${rule}\0${place}`;
}

function endOf(path: string, segments: number): string {
  return path.split('/').slice(-segments).join('/');
}

function sameCode({ fingerprint, snippet, shape, line }: Hit): string {
  return `\0${fingerprint ?? snippet ?? `${shape} ${line}`}`;
}
