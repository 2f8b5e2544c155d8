import { distinct } from '@trisage/collections';
import type { Asset } from '../assets/asset';
import { keepOpenReasonsOf } from '../closing/closing-rule';
import { lineNameOf, type LineScan, lineScansOf } from '../closing/line-scans';
import { isPastPullRequest } from '../closing/lines';
import type { AssetEvent, ManualEntry, Retirement, Scan } from '../reports/scan';
import type { ObservationLookup } from '../reports/sighting';
import {
  endPeriod,
  type History,
  isOfLine,
  isSameScanner,
  lastPeriod,
  markGone,
  type Trail,
} from './history';
import { applyEntry } from './manual';
import { isOnlyMigrated } from './migrated';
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
    /** The observations of the findings that were left out of `histories`, because the scan only repeats them. */
    private readonly unchanged: ReadonlySet<number> = new Set(),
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
      scans.map((scan) => [scan, this.sightings.record(lineScansOf(scan).map(this.withoutUnchanged))]),
    );
    const closing = scans.filter((scan) => scan.mayClose && !isUploadedAgain(scan, scans));
    for (const lineScan of closing.flatMap(lineScansOf))
      if (lineScan.reachable) this.closeWhatIsGone(lineScan);
    for (const event of events) if (event.type === 'manual') this.enter(event);
    for (const event of events) if (event.type === 'retirement') this.retire(event);
    for (const [scan, histories] of seen)
      for (const history of histories) forgetPastPullRequests(history, scan);
    return seen;
  }

  private enter(entry: ManualEntry): void {
    const held =
      entry.action === 'enter' ? undefined : this.histories.find(({ manual }) => manual?.key === entry.key);
    const history = applyEntry(held, entry, this.observation);
    if (!held) this.histories.push(history);
  }

  private readonly withoutUnchanged = (lineScan: LineScan): LineScan => ({
    ...lineScan,
    observationIds: lineScan.observationIds.filter((id) => !this.unchanged.has(id)),
  });

  private closeWhatIsGone(lineScan: LineScan): void {
    const own = this.histories
      .filter((history) => lastPeriod(history).to === null)
      .flatMap((history) =>
        history.trails.filter((trail) => isWithin(trail, lineScan)).map((trail) => ({ history, trail })),
      );
    const missed = own.filter(({ trail }) => trail.lastSeen < lineScan.at);
    if (missed.length === 0) return;
    const asked = missed.filter(({ trail }) => !trail.gone);
    const reasons = keepOpenReasonsOf({
      lineScan,
      shown: lineScan.observationIds.map(this.observation),
      remaining:
        this.unchanged.size +
        own.filter(
          ({ history, trail }) => trail.lastSeen === lineScan.at && lastPeriod(history).from < lineScan.at,
        ).length,
      misses: asked.map(({ history, trail }) => ({
        trail,
        observations: trail.observationIds.map(this.observation),
        isOnlyMigrated: isOnlyMigrated(history),
      })),
      migratedIds: new Set(
        own.flatMap(({ history, trail }) => (history.migrationKeys ? trail.observationIds : [])),
      ),
    });
    asked.forEach(({ trail }, at) => {
      const reason = reasons[at];
      if (!reason) return markGone(trail);
      trail.gap = reason;
      const line = lineScan.line ?? '';
      if (reason === 'unknown_line' && !trail.missedBy?.some((miss) => miss.line === line))
        trail.missedBy = [...(trail.missedBy ?? []), { line, at: lineScan.at }];
    });
    for (const history of distinct(missed.filter(({ trail }) => trail.gone).map((miss) => miss.history)))
      if (!history.trails.some((trail) => this.keepsOpen(trail, lineScan)))
        endPeriod(history, lineScan.at, 'fixed');
  }

  private keepsOpen(trail: Trail, lineScan: LineScan): boolean {
    if (trail.gone || trail.isStatement) return false;
    if (!isOfLine(trail, lineScan) && isPastPullRequest(trail.line, trail.lastSeen, lineScan.at))
      return false;
    // A list of components is matched only when something changes, so its age says nothing.
    if (trail.scanner === 'sbom') return true;
    // An image's scopes are deployments. A fix on main does not fix prod, however long ago prod was built.
    const isDeployment = this.asset.kind === 'image' || this.asset.kind === 'project';
    if (isSameScanner(trail, lineScan) && (trail.scope === lineScan.scope || isDeployment)) return true;
    return Date.parse(lineScan.at) - Date.parse(trail.lastSeen) <= OTHER_SIGHTING_MS;
  }

  private retire({ line, decidedAt }: Retirement): void {
    for (const history of this.histories) {
      const retired = history.trails.filter(
        (trail) => !trail.gone && (line === undefined || (!history.manual && lineNameOf(trail) === line)),
      );
      retired.forEach(markGone);
      if (retired.length > 0 && history.trails.every(({ gone }) => gone))
        endPeriod(history, decidedAt, 'retired');
    }
  }
}

/** When a report that release 0.1.0 stored is uploaded again, only the new copy may close findings. */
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

function isWithin(trail: Trail, lineScan: LineScan): boolean {
  return (
    isOfLine(trail, lineScan) && (trail.part === undefined || (lineScan.parts?.includes(trail.part) ?? true))
  );
}
