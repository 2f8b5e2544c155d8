import { groupBy } from '@trisage/collections';
import {
  type Asset,
  extendHistory,
  type Finding,
  type Flaw,
  type PlacedScan,
  type ReconciledFinding,
  replayHistory,
} from '@trisage/finding-model';
import type { Sql } from '@trisage/server/platform';
import type { FindingWriter } from '../findings/finding-writer';
import type { LedgerChange } from '../ledger/ledger-change';
import {
  ASSET_EVENTS,
  eventsOfAssets,
  observationIdsOf,
  type StoredEvent,
} from '../store/asset-events.table';
import { ASSETS } from '../store/assets.table';
import { FINDINGS, selectFindings } from '../store/findings.table';
import type { ImportEffects } from '../store/imports.table';
import { type NewObservation, ObservationCache, OBSERVATIONS } from '../store/observations.table';

const ITEMS_PER_STEP = 500;

/** Adds one report's scans to their assets' histories, a few assets at a time. */
export class ScanRecorder {
  readonly effects: ImportEffects = { new: 0, unchanged: 0, fixed: 0, reopened: 0 };

  constructor(
    private readonly sql: Sql,
    private readonly change: LedgerChange,
    private readonly writer: FindingWriter,
    private readonly report: { importId: number; flaws: Map<string, Flaw>; mayClose(asset: Asset): boolean },
  ) {}

  async record(scans: readonly PlacedScan[]): Promise<void> {
    let step: PlacedScan[] = [];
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

  private async recordStep(scans: readonly PlacedScan[]): Promise<void> {
    const { sql, change } = this;
    const scannedBefore = scans.filter(({ asset }) => asset.lastEventAt !== null);
    const isLate = ({ asset, scan }: PlacedScan): boolean => scan.at < (asset.lastEventAt ?? '');
    const idsOf = (some: PlacedScan[]): number[] => some.map(({ asset }) => asset.id);
    const held =
      scannedBefore.length === 0
        ? []
        : await selectFindings(sql, 'WHERE f.asset_id = ANY($1) ORDER BY f.id', [idsOf(scannedBefore)]);
    const findingsByAsset = groupBy(held, ({ assetId }) => assetId);
    const eventsByAsset = groupBy(
      await eventsOfAssets(sql, idsOf(scannedBefore.filter(isLate))),
      ({ assetId }) => assetId,
    );
    const heldIdsOf = ({ id }: Asset): number[] => [
      ...(findingsByAsset.get(id) ?? []).flatMap(({ history }) =>
        history.trails.flatMap((trail) => trail.observationIds),
      ),
      ...(eventsByAsset.get(id) ?? []).flatMap(observationIdsOf),
    ];
    const cache = new ObservationCache(this.report.flaws);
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
    const revisions = results.flatMap(({ asset, findings }) =>
      findings.map((finding) => ({ ...finding, asset })),
    );
    for (const written of await this.writer.write(revisions)) this.count(written);
  }

  /** A sighting that says what the last scan said is not stored again. */
  private eventOf(
    placed: PlacedScan,
    heldIds: number[],
    cache: ObservationCache,
    added: NewObservation[],
  ): StoredEvent {
    const idsByDigest = new Map(heldIds.map((id) => [cache.get(id).digest, id]));
    const observationIds = placed.sightings.map((sighting) => {
      const heldId = idsByDigest.get(sighting.digest);
      if (heldId) return heldId;
      const observation = { ...sighting, id: this.change.nextId('observation') };
      idsByDigest.set(sighting.digest, observation.id);
      cache.add(observation);
      added.push(observation);
      return observation.id;
    });
    return {
      ...placed.scan,
      id: this.change.nextId('asset_event'),
      assetId: placed.asset.id,
      importId: this.report.importId,
      mayClose: this.report.mayClose(placed.asset),
      observationIds,
    };
  }

  private count({ previous, next, seen }: ReconciledFinding & { next: Finding }): void {
    const isClosed = ({ state }: Finding): boolean => state === 'fixed' || state === 'retired';
    if (previous && isClosed(previous) && !isClosed(next)) this.effects.reopened++;
    else if (previous && !isClosed(previous) && next.state === 'fixed') this.effects.fixed++;
    else if (!previous && !isClosed(next)) this.effects.new++;
    else if (seen) this.effects.unchanged++;
  }
}
