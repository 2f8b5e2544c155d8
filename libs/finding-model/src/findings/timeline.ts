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
  private readonly index = new FindingIndex();

  /** It changes the histories that it is given, and adds to the list. */
  constructor(
    private readonly assetKind: AssetKind,
    private readonly observation: ObservationLookup,
    readonly histories: History[] = [],
  ) {
    for (const history of histories) {
      for (const trail of history.trails) {
        for (const id of trail.observationIds) this.index.add(history, trail, observation(id).flaw);
      }
    }
  }

  /** Returns the findings that the event saw. */
  apply(event: AssetEvent): Set<History> {
    if (event.type === 'retirement') {
      for (const history of this.histories) end(history, event.decidedAt, 'retired');
      return new Set();
    }
    const seenTrails = new Set<Trail>();
    const seen = new Set(event.observationIds.map((id) => this.see(event, this.observation(id), seenTrails)));
    if (event.mayClose && event.reachable) {
      for (const history of this.histories) this.closeIfGone(history, event, seenTrails);
    }
    return seen;
  }

  private see(scan: Scan, observation: Observation, seenTrails: Set<Trail>): History {
    const { flaw, location, firstSeenAt } = observation;
    const discovered = firstSeenAt && firstSeenAt < scan.at ? firstSeenAt : scan.at;
    let history = this.index.find(scan, location, flaw);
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
    this.index.add(history, scan, flaw);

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
    trail.lastSeen = scan.at;
    trail.gone = false;
    trail.needsCredentials = observation.needsCredentials ?? scan.credentials === 'used';
    seenTrails.add(trail);
    return history;
  }

  private closeIfGone(history: History, scan: Scan, seenTrails: Set<Trail>): void {
    if (lastPeriod(history).to !== null) return;
    const own = history.trails.filter((trail) => isSameViewpoint(trail, scan));
    const isBlind = scan.credentials === 'failed' || scan.credentials === 'none';
    const missed = own.filter(
      (trail) => !seenTrails.has(trail) && trail.lastSeen < scan.at && !(isBlind && trail.needsCredentials),
    );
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
