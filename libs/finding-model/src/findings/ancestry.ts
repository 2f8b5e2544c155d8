import { distinct, groupByEach } from '@trisage/collections';
import type { Finding } from './finding';
import { type History, identityOf, sightingKey } from './history';

/** Finds the stored findings that a replayed history corresponds to, oldest first. */
export function ancestryOf(
  findings: readonly Finding[],
  sightings: ReadonlyMap<History, readonly string[]>,
): (history: History) => Finding[] {
  const bySighting = indexed(findings, ({ origin, trails }) => [
    ...(origin ? [origin] : []),
    ...trails.flatMap(({ observationIds, lastSeen }) =>
      observationIds.map((id) => sightingKey(id, lastSeen)),
    ),
  ]);
  // One rule can match a file many times, so a finding with an `origin` is matched by its sightings alone.
  const byIdentity = indexed(
    findings.filter(({ history }) => !history.origin),
    identitiesOf,
  );
  // A scan may have given it another location, which undoing that scan takes back.
  const byMigration = indexed(findings, ({ migrationKeys = [] }) => migrationKeys);
  return (history) => {
    const exact = bySighting(sightings.get(history) ?? []);
    const isNewHit = exact.length === 0 && history.origin && history.trails.every(({ isOld }) => !isOld);
    const similar = isNewHit ? [] : byIdentity(identitiesOf(history));
    const migrated = history.origin ? [] : byMigration(history.migrationKeys ?? []);
    return distinct([...exact, ...similar, ...migrated]).sort((a, b) => a.id - b.id);
  };
}

function identitiesOf({ location, trails, manual }: History): string[] {
  if (manual) return [String(manual.key)];
  return trails.map((trail) => identityOf(trail, location, trail.rule));
}

function indexed(
  findings: readonly Finding[],
  keysOf: (history: History) => string[],
): (keys: readonly string[]) => Finding[] {
  const byKey = groupByEach(findings, ({ history }) => keysOf(history));
  return (keys) => keys.flatMap((key) => byKey.get(key) ?? []);
}
