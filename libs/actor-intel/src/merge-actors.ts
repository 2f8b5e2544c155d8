import { distinct, groupBy, groupByEach } from '@trisage/collections';
import type { SourceActor } from './knowledge';
import { distinctNames, nameKey, stemKey } from './names';
import { canonical, sortedTexts } from './ordering';
import { type Profile, refAnchor } from './profile';
import { SOURCES } from './sources';

interface Entry {
  profile: Profile;
  key: string;
  stem: string;
  /** The catalogue's id, where other catalogues cite it as a name. */
  idKey: string | null;
  keys: Set<string>;
}

interface Pair {
  sides: [Entry, Entry];
  strength: number;
}

const SAME_NAME = 3000;
const SAME_STEM = 2000;
const NAME_EACH_OTHER = 1000;
const MIN_SHARED_NAMES = 2;

/** Joins each ATT&CK group with at most one entry of another catalogue. A catalogue's own entries stay apart. */
export function mergeActors(actors: readonly SourceActor[]): Profile[] {
  const ordered = canonical(actors, (a) => [a.source, a.ref, a.name, a.aliases, a.country, a.techniques]);
  // A group appears once in each ATT&CK domain.
  const entries = [...groupBy(ordered, ({ source, ref }) => refAnchor(source, ref)).values()].map(toEntry);
  const groups = entries.filter(({ idKey }) => idKey !== null);
  const others = entries.filter(({ idKey }) => idKey === null);

  const pairs = strongestPairs(candidatePairs(groups, others));
  const paired = new Set(pairs.flat());
  return [
    ...pairs.map(([group, other]) => joined(group.profile, other.profile)),
    ...[...groups, ...others].filter((entry) => !paired.has(entry)).map(({ profile }) => profile),
  ];
}

function toEntry(copies: SourceActor[]): Entry {
  const { source, ref, name } = copies[0] as SourceActor;
  const isGroup = source === SOURCES.attack;
  const profile = copies
    .map((copy): Profile => ({
      name,
      aliases: [copy.name, ...copy.aliases, ...(isGroup ? [ref] : [])],
      country: copy.country,
      sources: [source],
      techniques: copy.techniques,
      anchors: [refAnchor(source, ref)],
    }))
    .reduce(joined);
  return {
    profile,
    key: nameKey(name),
    stem: stemKey(name),
    idKey: isGroup ? nameKey(ref) : null,
    keys: new Set(profile.aliases.map(nameKey).filter(Boolean)),
  };
}

function candidatePairs(groups: Entry[], others: Entry[]): Pair[] {
  const handlesOf = ({ keys, stem }: Entry): string[] => [...keys, stem].filter(Boolean);
  const byHandle = groupByEach(others, handlesOf);
  return groups.flatMap((group) =>
    distinct(handlesOf(group).flatMap((handle) => byHandle.get(handle) ?? []))
      .map((other): Pair => ({ sides: [group, other], strength: strengthOf(group, other) }))
      .filter(({ strength }) => strength > 0),
  );
}

/** Zero unless an own name or id is involved: aliases in common, however many, are no proof. */
function strengthOf(group: Entry, other: Entry): number {
  if (group.key === other.key) return SAME_NAME;
  const shared = [...group.keys].filter((key) => other.keys.has(key)).length;
  if (group.stem === other.stem && shared > 0) return SAME_STEM + shared;
  const namesGroup = other.keys.has(group.key) || other.keys.has(group.idKey ?? '');
  const namesOther = group.keys.has(other.key);
  if (namesGroup && namesOther) return NAME_EACH_OTHER + shared;
  return (namesGroup || namesOther) && shared >= MIN_SHARED_NAMES ? shared : 0;
}

/** The strongest pairs first. An entry with two equally good partners gets neither. */
function strongestPairs(pairs: Pair[]): [Entry, Entry][] {
  const decided = new Set<Entry>();
  const byStrength = [...groupBy(pairs, ({ strength }) => strength)].sort(([a], [b]) => b - a);
  return byStrength.flatMap(([, equals]) => {
    const open = equals.map(({ sides }) => sides).filter((sides) => !sides.some((side) => decided.has(side)));
    const offers = groupBy(open.flat(), (side) => side);
    for (const side of offers.keys()) decided.add(side);
    return open.filter((sides) => sides.every((side) => offers.get(side)?.length === 1));
  });
}

function joined(first: Profile, second: Profile): Profile {
  return {
    name: first.name,
    aliases: distinctNames([...first.aliases, ...second.aliases]),
    country: first.country ?? second.country,
    sources: sortedTexts([...first.sources, ...second.sources]),
    techniques: distinct([...first.techniques, ...second.techniques]),
    anchors: distinct([...first.anchors, ...second.anchors]),
  };
}
