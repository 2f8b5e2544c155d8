import { distinct } from '@trisage/collections';
import type { Asset } from '../assets/asset';
import { lineNameOf } from '../closing/asset-lines';
import { gapsOf } from '../closing/closing-rule';
import { isPastPullRequest } from '../closing/lines';
import { type Look, looksOf } from '../closing/looks';
import type { AssetEvent, Retirement, Scan } from '../reports/scan';
import type { ObservationLookup } from '../reports/sighting';
import { type History, isOfLine, isSameScanner, lastPeriod, type Trail } from './history';
import { SightingRecorder } from './sighting-recorder';

/** How long another scanner's sighting keeps a finding open. */
const OTHER_SIGHTING_MS = 30 * 86_400_000;

/** Folds one asset's scans, in time order, into the histories of its findings. */
export class Timeline {
  readonly sightings: SightingRecorder;

  /** It changes the histories that it is given, and adds to the list. */
  constructor(
    private readonly asset: Pick<Asset, 'kind'>,
    private readonly observation: ObservationLookup,
    readonly histories: History[] = [],
  ) {
    this.sightings = new SightingRecorder(observation, histories);
  }

  /**
   * Takes all the events of one instant, and returns the findings that each saw. None is newer than another,
   * so all their sightings count before any of them closes anything.
   */
  apply(events: readonly AssetEvent[]): Map<AssetEvent, Set<History>> {
    const scans = events.filter((event) => event.type === 'scan');
    const seen = new Map<AssetEvent, Set<History>>(
      scans.map((scan) => [scan, this.sightings.record(looksOf(scan))]),
    );
    const closing = scans.filter((scan) => scan.mayClose && !isUploadedAgain(scan, scans));
    for (const look of closing.flatMap(looksOf)) if (look.reachable) this.closeWhatIsGone(look);
    for (const event of events) if (event.type === 'retirement') this.retire(event);
    for (const [scan, histories] of seen)
      for (const history of histories) forgetPastPullRequests(history, scan);
    return seen;
  }

  private closeWhatIsGone(look: Look): void {
    const own = this.histories
      .filter((history) => lastPeriod(history).to === null)
      .flatMap((history) =>
        history.trails.filter((trail) => isWithin(trail, look)).map((trail) => ({ history, trail })),
      );
    const missed = own.filter(({ trail }) => trail.lastSeen < look.at);
    if (missed.length === 0) return;
    const asked = missed.filter(({ trail }) => !trail.gone);
    const gaps = gapsOf({
      look,
      shown: look.observationIds.map(this.observation),
      remaining: own.filter(
        ({ history, trail }) => trail.lastSeen === look.at && lastPeriod(history).from < look.at,
      ).length,
      misses: asked.map(({ trail }) => ({ trail, observations: trail.observationIds.map(this.observation) })),
    });
    asked.forEach(({ trail }, at) => {
      const gap = gaps[at];
      if (!gap) return markGone(trail);
      trail.gap = gap;
      const line = look.line ?? '';
      if (gap === 'unknown_line' && !trail.missedBy?.some((miss) => miss.line === line))
        trail.missedBy = [...(trail.missedBy ?? []), { line, at: look.at }];
    });
    for (const history of distinct(missed.filter(({ trail }) => trail.gone).map((miss) => miss.history)))
      if (!history.trails.some((trail) => this.keepsOpen(trail, look))) end(history, look.at, 'fixed');
  }

  private keepsOpen(trail: Trail, look: Look): boolean {
    if (trail.gone || trail.isStatement) return false;
    if (!isOfLine(trail, look) && isPastPullRequest(trail.line, trail.lastSeen, look.at)) return false;
    // An image's scopes are its deployments: a fix on main says nothing about prod, however long ago prod was built.
    const isDeployment = this.asset.kind === 'image' || this.asset.kind === 'project';
    if (isSameScanner(trail, look) && (trail.scope === look.scope || isDeployment)) return true;
    return Date.parse(look.at) - Date.parse(trail.lastSeen) <= OTHER_SIGHTING_MS;
  }

  private retire({ line, decidedAt }: Retirement): void {
    for (const history of this.histories) {
      const retired = history.trails.filter(
        (trail) => !trail.gone && (line === undefined || lineNameOf(trail) === line),
      );
      retired.forEach(markGone);
      if (retired.length > 0 && history.trails.every(({ gone }) => gone)) end(history, decidedAt, 'retired');
    }
  }
}

/** The copy that says what it covered decides, and not the one that was stored without that. */
function isUploadedAgain(scan: Scan, simultaneous: readonly Scan[]): boolean {
  return (
    !scan.sections &&
    simultaneous.some((other) => other.sections && isSameScanner(other, scan) && other.scope === scan.scope)
  );
}

/** Otherwise each finding of a busy repository would grow with every pull request. */
function forgetPastPullRequests(history: History, { at }: AssetEvent): void {
  const isPast = ({ line, lastSeen }: Trail): boolean => isPastPullRequest(line, lastSeen, at);
  if (history.trails.some((trail) => trail.lastSeen === at) && history.trails.some(isPast))
    history.trails = history.trails.filter((trail) => !isPast(trail));
}

function isWithin(trail: Trail, look: Look): boolean {
  return isOfLine(trail, look) && (trail.part === undefined || (look.parts?.includes(trail.part) ?? true));
}

function markGone(trail: Trail): void {
  trail.gone = true;
  delete trail.gap;
  delete trail.missedBy;
}

function end(history: History, at: string, endedAs: 'fixed' | 'retired'): void {
  const period = lastPeriod(history);
  if (period.to !== null) return;
  Object.assign(period, { to: at, endedAs });
  history.trails.forEach(markGone);
}
