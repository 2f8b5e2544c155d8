import type { AssetKind } from '../assets/asset';
import type { AssetEvent, Scan } from '../reports/scan';
import type { Observation } from '../reports/sighting';
import { FindingIndex } from './finding-index';
import { type History, isSameScanner, lastPeriod, type Trail } from './history';

const DAY_MS = 86_400_000;
/** How long another scanner's sighting keeps a finding open. */
const OTHER_SIGHTING_MS = 30 * DAY_MS;
/** A finding that returns this soon was never really fixed, so it keeps its deadline. */
const RELAPSE_MS = 30 * DAY_MS;

export type ObservationLookup = (id: number) => Observation;

/** Folds one asset's scans, in time order, into the histories of its findings. */
export class Timeline {
  /** It changes the histories that it is given, and adds to the list. */
  constructor(
    private readonly assetKind: AssetKind,
    private readonly observation: ObservationLookup,
    readonly histories: History[] = [],
  ) {}

  /**
   * Takes all the events of one instant, and returns the findings that each saw. None is newer than another,
   * so all their sightings count before any of them closes anything.
   */
  apply(events: readonly AssetEvent[]): Map<AssetEvent, Set<History>> {
    const scans = events.filter((event) => event.type === 'scan');
    const seen = new Map<AssetEvent, Set<History>>(scans.map((scan) => [scan, this.seeAll(scan)]));
    for (const scan of scans.filter(({ mayClose, reachable }) => mayClose && reachable)) {
      for (const history of this.histories) this.closeIfGone(history, scan);
    }
    for (const { decidedAt } of events.filter((event) => event.type === 'retirement')) {
      for (const history of this.histories) end(history, decidedAt, 'retired');
    }
    return seen;
  }

  private seeAll(scan: Scan): Set<History> {
    // From what the trails say now, as when they are read from the store, so that a replay merges no differently.
    const index = new FindingIndex();
    for (const history of this.histories) {
      for (const trail of history.trails) {
        for (const id of trail.observationIds) index.add(history, trail, this.observation(id).flaw);
      }
    }
    const seenTrails = new Set<Trail>();
    return new Set(scan.observationIds.map((id) => this.see(scan, this.observation(id), index, seenTrails)));
  }

  private see(scan: Scan, observation: Observation, index: FindingIndex, seenTrails: Set<Trail>): History {
    const { flaw, location, firstSeenAt } = observation;
    const discovered = firstSeenAt && firstSeenAt < scan.at ? firstSeenAt : scan.at;
    let history = index.find(scan, location, flaw);
    if (history) {
      reopenOrBackdate(history, scan.at, discovered);
    } else {
      history = {
        location,
        trails: [],
        periods: [{ from: discovered, to: null, endedAs: null }],
        clockStart: discovered,
      };
      this.histories.push(history);
    }
    index.add(history, scan, flaw);

    let trail = history.trails.find((other) => other.rule === flaw.rule && isSameViewpoint(other, scan));
    if (!trail) {
      const { scanner, tool, scope } = scan;
      trail = {
        scanner,
        tool,
        scope,
        rule: flaw.rule,
        observationIds: [],
        lastSeen: scan.at,
        gone: false,
        needsCredentials: false,
      };
      history.trails.push(trail);
    }
    const earlierIds = seenTrails.has(trail)
      ? trail.observationIds.filter((id) => id !== observation.id)
      : [];
    trail.observationIds = [...earlierIds, observation.id];
    // Where sightings of one time disagree, the cautious one counts.
    trail.needsCredentials =
      (trail.lastSeen === scan.at && trail.needsCredentials) ||
      (observation.needsCredentials ?? scan.credentials === 'used');
    trail.lastSeen = scan.at;
    trail.gone = false;
    if (scan.parts) trail.part = scan.parts[0];
    else if ('part' in trail) delete trail.part;
    seenTrails.add(trail);
    return history;
  }

  private closeIfGone(history: History, scan: Scan): void {
    if (lastPeriod(history).to !== null) return;
    const own = history.trails.filter((trail) => isSameViewpoint(trail, scan));
    const isBlind = scan.credentials === 'failed' || scan.credentials === 'none';
    const couldSee = ({ needsCredentials, part }: Trail): boolean =>
      !(isBlind && needsCredentials) && (part === undefined || (scan.parts?.includes(part) ?? true));
    const missed = own.filter((trail) => trail.lastSeen < scan.at && couldSee(trail));
    for (const trail of missed) trail.gone = true;
    if (missed.length > 0 && !history.trails.some((trail) => this.keepsOpen(trail, scan)))
      end(history, scan.at, 'fixed');
  }

  private keepsOpen(trail: Trail, scan: Scan): boolean {
    if (trail.gone) return false;
    // An image's scopes are its deployments: a fix on main says nothing about prod, however long ago prod was built.
    const isDeployment = this.assetKind === 'image' || this.assetKind === 'project';
    if (isSameScanner(trail, scan) && (trail.scope === scan.scope || isDeployment)) return true;
    return Date.parse(scan.at) - Date.parse(trail.lastSeen) <= OTHER_SIGHTING_MS;
  }
}

function isSameViewpoint(trail: Trail, scan: Scan): boolean {
  return isSameScanner(trail, scan) && trail.scope === scan.scope;
}

function end(history: History, at: string, endedAs: 'fixed' | 'retired'): void {
  const period = lastPeriod(history);
  if (period.to !== null) return;
  Object.assign(period, { to: at, endedAs });
  for (const trail of history.trails) trail.gone = true;
}

function reopenOrBackdate(history: History, at: string, discovered: string): void {
  const period = lastPeriod(history);
  if (period.to !== null) {
    // A retirement is dated when it was decided, which can be after the scan that undoes it.
    if (period.to > at) period.to = at;
    history.periods.push({ from: at, to: null, endedAs: null });
    if (Date.parse(at) - Date.parse(period.to) > RELAPSE_MS) history.clockStart = at;
  } else if (history.periods.length === 1 && discovered < period.from) {
    period.from = discovered;
    history.clockStart = discovered;
  }
}
