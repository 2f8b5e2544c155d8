import { distinct, groupBy, groupByEach } from '@trisage/collections';
import type { MissingFinding } from '../closing/likely-filter';
import type { LineScan } from '../closing/line-scans';
import type { Flaw, Observation, ObservationLookup } from '../reports/sighting';
import { isAdvisory, isRuleOfTitle, ruleOfTitle } from './finding-index';
import { type History, isOfLine, lastPeriod } from './history';
import { type Located, pairHits } from './hits';

// Another tool keeps less than a report says, so what comes from it may spell a finding more roughly than a scan does.

/** A sighting of the scan that is being recorded, or an earlier one with its finding. */
interface Item {
  one: Observation;
  history?: History;
}

/** Those of one rule at one location. */
type Group = Item[];

/**
 * Joins what was migrated with what a scan showed, whichever came first, where each can only be the other.
 * `exact` gives the finding that a sighting has by the usual rules. The result is by observation id.
 */
export function roughMatches(
  lineScan: LineScan,
  shown: readonly Observation[],
  histories: readonly History[],
  observation: ObservationLookup,
  exact: (one: Observation) => History | undefined,
): Map<number, History> {
  const matches = new Map<number, History>();
  const isMigration = shown.some(({ migrationKey }) => migrationKey);
  const earlier = histories
    .filter((history) => (isMigration ? !history.migrationKeys : isOnlyMigrated(history)))
    .filter((history) => lastPeriod(history).to === null)
    .flatMap((history) =>
      history.trails
        .filter((trail) =>
          isMigration
            ? trail.scanner === lineScan.scanner && trail.scope === lineScan.scope
            : isOfLine(trail, lineScan),
        )
        .flatMap(({ observationIds }) => observationIds.map((id) => ({ one: observation(id), history }))),
    );
  if (isMigration) {
    const byKey = groupByEach(histories, ({ migrationKeys = [] }) => migrationKeys);
    for (const { id, migrationKey = '' } of shown) {
      const [history] = byKey.get(migrationKey) ?? [];
      if (history) matches.set(id, history);
    }
  }
  if (earlier.length === 0) return matches;

  const present = shown.map((one): Item => ({ one }));
  const taken = new Set(shown.map(exact));
  const isFree = ({ one, history }: Item): boolean =>
    history ? !taken.has(history) : !exact(one) && !matches.has(one.id);
  for (const pair of isMigration ? onlyPairs(present, earlier) : onlyPairs(earlier, present)) {
    if (!pair.flat().every(isFree)) continue;
    const [known, seen] = isMigration ? [pair[1], pair[0]] : pair;
    for (const [{ history }, { one }] of pairItems(known, seen)) if (history) matches.set(one.id, history);
  }
  return matches;
}

export function isOnlyMigrated({ trails }: History): boolean {
  return trails.every(({ isMigrated }) => isMigrated);
}

/** Whether a scan that misses a migrated finding shows something that may be it. `claimed` are of migrated findings. */
export function lookalikeTest(
  shown: readonly Observation[],
  claimed: ReadonlySet<number>,
): (miss: MissingFinding) => boolean {
  const keys = new Set(
    shown.flatMap(({ id, flaw, location, hit }) => {
      const names = namesInScan(flaw);
      if (!claimed.has(id)) return [...names, `\0${plain(location)}`];
      return hit ? [] : names.map((name) => `${name}\0${plain(location)}`);
    }),
  );
  return ({ observations }) =>
    observations.some(
      ({ flaw, location }) =>
        // A scanner may reword a title.
        (isRuleOfTitle(flaw.rule) && keys.has(`\0${plain(location)}`)) ||
        [...namesOf(flaw), plain(ruleOfTitle(flaw.title))].some(
          (name) => keys.has(name) || keys.has(`${name}\0${plain(location)}`),
        ),
    );
}

/** The groups of each side that fit each other and no third. */
function onlyPairs(migrated: readonly Item[], scanned: readonly Item[]): [Group, Group][] {
  const groupsOf = (items: readonly Item[]): Group[] => [
    ...groupBy(items, ({ one }) => `${one.location}\0${one.flaw.rule}`).values(),
  ];
  const keysOf = (group: Group, names: typeof namesOf, places: (one: Observation) => string[]): string[] =>
    distinct(
      group.flatMap(({ one }) =>
        places(one).flatMap((place) => names(one.flaw).map((name) => `${name}\0${plain(place)}`)),
      ),
    );
  const targets = groupsOf(scanned);
  const byWhole = groupByEach(targets, (group) => keysOf(group, namesInScan, ({ location }) => [location]));
  const byPart = groupByEach(targets, (group) => keysOf(group, namesInScan, partsOf));
  const fits = groupsOf(migrated).map((group) => {
    const isPartial = group.some(({ one }) => one.isLocationPartial);
    const own = keysOf(group, namesOf, ({ location }) => [location]);
    // Its path may also start further up than the scan's, at a checkout folder.
    const ends = keysOf(group, namesOf, ({ location, hit }) => (hit ? endsOf(location) : []));
    const found = [
      ...own.flatMap((key) => (isPartial ? byPart : byWhole).get(key) ?? []),
      ...ends.flatMap((key) => byWhole.get(key) ?? []),
    ];
    return { group, found: distinct(found) };
  });
  const claims = groupByEach(fits, ({ found }) => found);
  return fits.flatMap(({ group, found: [target, other] }): [Group, Group][] =>
    target && !other && claims.get(target)?.length === 1 ? [[group, target]] : [],
  );
}

function pairItems(known: Group, seen: Group): [Item, Item][] {
  const hitsOf = (group: Group): (Located & { item: Item; isClosed: boolean })[] =>
    group.flatMap((item) => (item.one.hit ? { item, hit: item.one.hit, isClosed: false } : []));
  const [first] = known;
  const [before, after] = [hitsOf(known), hitsOf(seen)];
  if (first && before.length + after.length === 0) return seen.map((item) => [first, item]);
  return pairHits(before, after).flatMap(({ known: a, seen: b, isAmbiguous }): [Item, Item][] => {
    const [file, other] = [a, b].map(({ item }) => item.one.location.split('#')[0]);
    // `a.js` and `lib/a.js` may be two files.
    const isSameFile =
      file === other || a.hit.isPathAbsolute || b.hit.isPathAbsolute || a.hit.line === b.hit.line;
    return isSameFile && !isAmbiguous ? [[a.item, b.item]] : [];
  });
}

function namesOf(flaw: Flaw): string[] {
  return [flaw.rule, ...(isAdvisory(flaw) ? [...flaw.cveIds, ...flaw.aliases] : [])].map(plain);
}

/** Also the rule without its variant, as in `rule:matcher`, and without its tool, as in `tool/rule`. */
function namesInScan(flaw: Flaw): string[] {
  const { rule, title } = flaw;
  const stems = [...rule.matchAll(/:/g)].map(({ index }) => rule.slice(0, index));
  const others = [...stems, rule.slice(rule.indexOf('/') + 1), ruleOfTitle(title)];
  return [...namesOf(flaw), ...others.map(plain)];
}

/** What another tool may have kept of a location: nothing, a port with no transport, a file, or the end of a name or a path. */
function partsOf({ location, hit }: Observation): string[] {
  const file = location.split('#')[0] ?? location;
  return hit ? endsOf(file) : ['', location.replace(/^(\d+)\/\w+$/, '$1/tcp'), ...endsOf(location)];
}

function endsOf(location: string): string[] {
  return [location, ...[...location.matchAll(/[/:]/g)].map(({ index }) => location.slice(index + 1))];
}

/** DefectDojo changes the letter case of titles, and keeps a Python package's name as it was spelt. */
function plain(text: string): string {
  return text.toLowerCase().replace(/[-_.]+/g, '-');
}
