import { groupBy } from '@trisage/collections';
import {
  type Asset,
  canExtend,
  extendHistory,
  type Finding,
  type Flaw,
  heldObservationIds,
  isExemptFromHold,
  isClosed,
  isInformational,
  type LineScan,
  lineScansOf,
  type AssetScan,
  type ReconciledFinding,
  type Reconciliation,
  replayHistory,
  type Scan,
} from '@trisage/finding-model';
import {
  ASSET_EVENTS,
  eventsOfAssets,
  observationIdsOf,
  type StoredEvent,
} from '../tables/asset-events.table';
import { ASSETS } from '../tables/assets.table';
import { CHANGES, changesOfFindings } from '../tables/changes.table';
import { FINDINGS, findingsOfAssets } from '../tables/findings.table';
import { type NewObservation, ObservationCache, OBSERVATIONS } from '../tables/observations.table';
import type { Edit } from './edit';
import { type Effect, effectOn } from './import-effects';
import { ImportNotices } from './import-notices';

const ITEMS_PER_STEP = 500;

/** Adds one report's scans to their assets' histories, a few assets at a time. */
export class ScanRecorder {
  readonly effects: Record<Effect, number> = { new: 0, unchanged: 0, fixed: 0, reopened: 0 };
  /** Of the assets whose closures could be held. */
  readonly doubtable = { openBefore: 0, closed: 0 };
  readonly notices = new ImportNotices();

  constructor(
    private readonly edit: Edit,
    private readonly report: {
      importId: number;
      flaws: Map<string, Flaw>;
      mayClose(placed: AssetScan): boolean;
    },
  ) {}

  async record(scans: readonly AssetScan[]): Promise<void> {
    let step: AssetScan[] = [];
    let items = 0;
    for (const placed of scans) {
      step.push(placed);
      // An asset costs more than an item, because its earlier findings are read even if the report has none.
      items += 10 + placed.sightings.length;
      if (items < ITEMS_PER_STEP) continue;
      await this.recordStep(step);
      [step, items] = [[], 0];
    }
    await this.recordStep(step);
  }

  private async recordStep(scans: readonly AssetScan[]): Promise<void> {
    const { sql, change } = this.edit;
    const scannedBefore = scans.filter(({ asset }) => asset.lastEventAt !== null);
    const isLate = ({ asset, scan }: AssetScan): boolean => !canExtend(asset, scan.at);
    const assetsOf = (some: AssetScan[]): Asset[] => some.map(({ asset }) => asset);
    const held = await findingsOfAssets(sql, assetsOf(scannedBefore));
    const findingsByAsset = groupBy(held, ({ assetId }) => assetId);
    const eventsByAsset = groupBy(
      await eventsOfAssets(sql, assetsOf(scannedBefore.filter(isLate))),
      ({ assetId }) => assetId,
    );
    const heldIdsOf = ({ id }: Asset): number[] => [
      ...(findingsByAsset.get(id) ?? []).flatMap(({ history }) => heldObservationIds(history)),
      ...(eventsByAsset.get(id) ?? []).flatMap(observationIdsOf),
    ];
    const cache = new ObservationCache(this.edit.advisories, this.report.flaws);
    await cache.load(
      sql,
      scannedBefore.flatMap(({ asset }) => heldIdsOf(asset)),
    );

    const observations: NewObservation[] = [];
    const results = scans.map((placed) => {
      const { asset } = placed;
      const event = this.eventOf(placed, heldIdsOf(asset), cache, observations);
      const file = {
        asset,
        findings: findingsByAsset.get(asset.id) ?? [],
        observation: cache.get,
        nextFindingId: () => change.nextId('finding'),
      };
      const earlier = eventsByAsset.get(asset.id);
      return {
        event,
        lineScans: lineScansOf(event),
        isBelieved: isExemptFromHold(placed),
        ...(earlier ? replayHistory(file, [...earlier, event], event) : extendHistory(file, event)),
      };
    });

    await change.insert(OBSERVATIONS, observations);
    await change.insert(
      ASSET_EVENTS,
      results.map(({ event }) => event),
    );
    await change.replace(
      ASSETS,
      results.map(({ asset }) => asset),
    );
    await change.remove(
      FINDINGS,
      results.flatMap(({ dropped }) => dropped.map(({ id }) => id)),
    );
    await this.forgetUntrueChanges(results);
    const revisions = results.flatMap(({ asset, findings, lineScans, isBelieved }) =>
      findings.map((finding) => ({ ...finding, asset, lineScans, isBelieved })),
    );
    for (const written of await this.edit.write(revisions, { importId: this.report.importId }))
      this.count(written);
  }

  /** A late report can show that two findings were one, or that one was never fixed. */
  private async forgetUntrueChanges(results: readonly Reconciliation[]): Promise<void> {
    const wasEverFixed = ({ history }: Pick<Finding, 'history'>): boolean =>
      history.periods.some(({ endedAs }) => endedAs === 'fixed');
    const dropped = new Set(results.flatMap((result) => result.dropped.map(({ id }) => id)));
    const neverFixed = results
      .flatMap(({ findings }) => findings)
      .filter(({ previous, draft }) => previous && wasEverFixed(previous) && !wasEverFixed(draft))
      .map(({ draft }) => draft.id);
    if (dropped.size + neverFixed.length === 0) return;
    const logged = await changesOfFindings(this.edit.sql, [...dropped, ...neverFixed]);
    const untrue = logged.filter(
      ({ findingId, type }) => dropped.has(findingId) || type === 'fixed' || type === 'reopened',
    );
    await this.edit.change.remove(
      CHANGES,
      untrue.map(({ id }) => id),
    );
  }

  /** A sighting that says what the last scan said is not stored again. */
  private eventOf(
    placed: AssetScan,
    heldIds: number[],
    cache: ObservationCache,
    added: NewObservation[],
  ): StoredEvent & Scan {
    const idsByDigest = new Map(heldIds.map((id) => [cache.get(id).digest, id]));
    const observationIds = placed.sightings.map((sighting) => {
      const heldId = idsByDigest.get(sighting.digest);
      if (heldId) return heldId;
      const observation = { ...sighting, id: this.edit.change.nextId('observation') };
      idsByDigest.set(sighting.digest, observation.id);
      added.push({ ...observation, severity: cache.add(observation).flaw.severity });
      return observation.id;
    });
    return {
      ...placed.scan,
      id: this.edit.change.nextId('asset_event'),
      assetId: placed.asset.id,
      importId: this.report.importId,
      mayClose: this.report.mayClose(placed),
      observationIds,
    };
  }

  private count(
    written: ReconciledFinding & { next: Finding; lineScans: LineScan[]; isBelieved: boolean },
  ): void {
    this.notices.add(written);
    const effect = effectOn(written);
    if (effect) this.effects[effect]++;
    if (written.isBelieved || !written.previous || isClosed(written.previous)) return;
    if (isInformational(written.previous.details)) return;
    this.doubtable.openBefore++;
    if (effect === 'fixed') this.doubtable.closed++;
  }
}
