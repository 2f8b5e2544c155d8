import { distinct, getOrCreate, groupByEach } from '@trisage/collections';
import type { LineScan } from '../closing/line-scans';
import { isBehind } from '../closing/lines';
import type { Flaw, Observation, ObservationLookup } from '../reports/sighting';
import { FindingIndex } from './finding-index';
import {
  type History,
  isOfLine,
  isSameScanner,
  lastPeriod,
  sightingKey,
  startPeriod,
  type Trail,
} from './history';
import { findingsOfHits } from './hit-index';
import { roughMatches } from './migrated';

/** The trails that this scan has updated, each with its list of observations, which grows in place. */
type SeenTrails = Map<Trail, number[]>;

/** Adds what scans show to the findings that it belongs to, and starts a finding for what is new. */
export class SightingRecorder {
  /** Every sighting of each finding in source code, which its rule and location alone do not identify. */
  readonly keys = new Map<History, string[]>();

  constructor(
    private readonly observation: ObservationLookup,
    private readonly histories: History[],
  ) {}

  /** Takes the parts of one scan, and returns the findings that they showed. */
  record(lineScans: readonly LineScan[]): Set<History> {
    // Rebuilt from the trails for each scan, so that a replay merges findings exactly as the imports did.
    const index = new FindingIndex();
    const scanned = this.histories.filter(({ manual }) => !manual);
    for (const history of scanned) {
      for (const trail of history.trails) {
        for (const id of trail.observationIds) index.add(history, trail, this.observation(id).flaw);
      }
    }
    const seen = new Set<History>();
    const seenTrails: SeenTrails = new Map();
    for (const lineScan of lineScans) {
      const shown = distinct(lineScan.observationIds).map(this.observation);
      const hits = findingsOfHits(lineScan, shown, this.histories, this.observation);
      const exact = (one: Observation): History | undefined =>
        one.hit ? hits.get(one.id)?.history : index.find(lineScan, one.location, one.flaw);
      const rough = roughMatches(lineScan, shown, this.histories, this.observation, exact);
      const subjects = this.byName(
        shown.some(({ isStatement }) => isStatement) ? this.histories.filter(({ manual }) => !manual) : [],
      );
      const stated = this.byName(this.histories.filter(isOnlyStated));
      for (const one of shown) {
        const about = one.isStatement
          ? named(subjects, one.flaw).filter((history) => isAbout(one, history))
          : [];
        for (const history of about) seen.add(Object.assign(history, { statementId: one.id }));
        if (about.length > 0) continue;

        const hit = hits.get(one.id);
        if (hit?.isAmbiguous) hit.history.doubtedAt = lineScan.at;
        const known =
          exact(one) ??
          rough.get(one.id) ??
          (one.hit ? undefined : named(stated, one.flaw).find(isOnlyStated));
        const history = this.see(lineScan, one, known);
        index.add(history, lineScan, one.flaw);
        updateTrail(history, lineScan, one, seenTrails);
        seen.add(history);
      }
    }
    // Two parts of a scan can show one observation, which then keeps its last place.
    for (const [trail, ids] of seenTrails)
      if (ids.length > 1) trail.observationIds = distinct(ids.toReversed()).reverse();
    return seen;
  }

  private see(lineScan: LineScan, observation: Observation, known: History | undefined): History {
    const { location, firstSeenAt, migrationKey } = observation;
    const discovered = firstSeenAt && firstSeenAt < lineScan.at ? firstSeenAt : lineScan.at;
    const history = known ?? {
      location,
      trails: [],
      periods: [{ from: discovered, to: null, endedAs: null }],
      clockStart: discovered,
    };
    if (known) reopenOrBackdate(known, lineScan.at, discovered);
    else this.histories.push(history);
    if (migrationKey) history.migrationKeys = distinct([...(history.migrationKeys ?? []), migrationKey]);
    else history.location = location;
    // A newer report from the same tool replaces its VEX statement.
    if (history.trails.some((trail) => isSameScanner(trail, lineScan))) delete history.statementId;
    if (
      !observation.package &&
      (observation.hit || lineScan.scanner === 'sarif' || lineScan.scanner === 'trivy')
    ) {
      const key = sightingKey(observation.id, lineScan.at);
      history.origin ??= key;
      getOrCreate(this.keys, history, () => []).push(key);
    }
    return history;
  }

  private byName(histories: readonly History[]): Map<string, History[]> {
    return groupByEach(histories, ({ trails }) =>
      trails.flatMap(({ observationIds }) =>
        observationIds.flatMap((id) => namesOf(this.observation(id).flaw)),
      ),
    );
  }
}

function namesOf({ rule, cveIds, aliases }: Flaw): string[] {
  return [rule, ...aliases, ...(cveIds.length > 0 ? [cveIds.join()] : [])];
}

function named(byName: ReadonlyMap<string, History[]>, flaw: Flaw): History[] {
  return byName.size === 0 ? [] : distinct(namesOf(flaw).flatMap((name) => byName.get(name) ?? []));
}

/** A statement that names no package is about the whole asset. */
function isAbout({ location }: Observation, history: History): boolean {
  return location === '' || location === history.location;
}

/** Only a statement about the whole asset has shown it, so the first scan that shows its package takes it over. */
function isOnlyStated({ location, trails }: History): boolean {
  return location === '' && trails.every(({ isStatement }) => isStatement);
}

/** Updates the finding's trail for this scan's source. */
function updateTrail(
  history: History,
  lineScan: LineScan,
  observation: Observation,
  seenTrails: SeenTrails,
): void {
  const { scanner, tool, scope, line, build, isOld, at, parts } = lineScan;
  const { rule } = observation.flaw;
  const place = history.trails.findIndex((other) => other.rule === rule && isOfLine(other, lineScan));
  const held = history.trails[place];
  const observationIds = (held && seenTrails.get(held)) ?? [];
  observationIds.push(observation.id);
  if (held) seenTrails.delete(held);
  const release =
    held && !held.gone && isBehind(lineScan.release, held.release) ? held.release : lineScan.release;
  const trail: Trail = {
    scanner,
    tool,
    scope,
    ...(line && { line }),
    ...(release && { release }),
    ...(build && { build }),
    rule,
    observationIds,
    lastSeen: at,
    gone: false,
    // If sightings in one scan disagree, assume that credentials are needed, which closes less.
    needsCredentials:
      (held?.lastSeen === at && held.needsCredentials) ||
      (observation.needsCredentials ?? lineScan.credentials === 'used'),
    ...(parts && { part: parts[0] }),
    ...(isOld && { isOld }),
    ...(observation.isStatement && { isStatement: true }),
    ...(observation.migrationKey && { isMigrated: true }),
  };
  history.trails[held ? place : history.trails.length] = trail;
  seenTrails.set(trail, observationIds);
  if (trail.isMigrated || !history.migrationKeys) return;
  for (const other of history.trails.filter((one) => one.isMigrated && isOfLine(one, lineScan))) {
    Object.assign(other, { gone: true, isSuperseded: true });
    delete other.gap;
  }
}

function reopenOrBackdate(history: History, at: string, discovered: string): void {
  const period = lastPeriod(history);
  if (period.to !== null) startPeriod(history, at);
  else if (history.periods.length === 1 && discovered < period.from) {
    period.from = discovered;
    history.clockStart = discovered;
  }
}
