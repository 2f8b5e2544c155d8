import { groupBy } from '@trisage/collections';
import {
  canExtend,
  extendHistory,
  type Finding,
  type Flaw,
  heldObservationIds,
  isExemptFromHold,
  compareRescan,
  type RescanComparison,
  type Sighting,
  lineScansOf,
  type AssetScan,
  type Reconciliation,
  replayHistory,
  type Scan,
} from '@trisage/finding-model';
import { inSteps, type Steps } from '../ledger/in-steps';
import {
  ASSET_EVENTS,
  eventsOfAssets,
  observationIdsOf,
  type StoredEvent,
} from '../tables/asset-events.table';
import { ASSETS, assetsById } from '../tables/assets.table';
import { CHANGES, changesOfFindings } from '../tables/changes.table';
import { FINDINGS, findingsOfRescans, rescanKeysOfAssets } from '../tables/findings.table';
import { type NewObservation, ObservationCache, OBSERVATIONS } from '../tables/observations.table';
import type { Edit } from './edit';
import { ImportOutcome } from './import-outcome';

const ITEMS_PER_STEP = 450;
/** Most of a rescan's items are only compared, which costs a fraction of storing them. */
const RESCANNED_ITEM = 0.25;

interface ReadPart {
  scan: AssetScan['scan'];
  sightings: Sighting[];
}

interface ReadScan extends Omit<AssetScan, 'sightings'>, ReadPart {
  comparison: RescanComparison;
}

/** A scan, with as much of its asset's history as it can change. */
interface ScanInHistory extends ReadScan {
  findings: Finding[];
  /** Only for a scan that is older than the asset's latest. */
  earlier: StoredEvent[] | undefined;
  /** The observations that these point to. */
  heldIds: number[];
}

interface Step {
  scans: ScanInHistory[];
  cache: ObservationCache;
}

/** Adds one report's scans to their assets' histories, a few assets at a time. */
export class ScanRecorder {
  constructor(
    private readonly edit: Edit,
    private readonly report: {
      /** Null when stored components are matched again. */
      importId: number | null;
      isPreview: boolean;
      flaws: Map<string, Flaw>;
      /** The assets that this import makes. */
      newAssetIds: ReadonlySet<number>;
      mayClose(placed: Pick<AssetScan, 'asset' | 'scan'>): boolean;
    },
  ) {}

  async record(
    scans: readonly AssetScan[],
    watch: Pick<Steps<unknown, unknown, unknown>, 'task' | 'onProgress'>,
  ): Promise<ImportOutcome> {
    const batches: AssetScan[][] = [];
    let items = Infinity;
    for (const placed of scans) {
      if (items >= ITEMS_PER_STEP) {
        batches.push([]);
        items = 0;
      }
      batches.at(-1)?.push(placed);
      // An asset costs more than an item, because its earlier findings are read even if the report has none.
      items += 5 + placed.items * (placed.asset.lastEventAt === null ? 1 : RESCANNED_ITEM);
    }
    const outcomes = await inSteps(this.edit.change, {
      ...watch,
      batches,
      assetIdOf: ({ asset }) => asset.id,
      read: async (batch) => this.readHistories(await this.compare(batch)),
      work: (step) => this.recordStep(step),
    });
    return outcomes.reduce((sum, outcome) => sum.merge(outcome), new ImportOutcome());
  }

  /** Each scan's sightings, beside its asset as that is now. */
  private async compare(scans: readonly AssetScan[]): Promise<ReadScan[]> {
    const { sql } = this.edit;
    const ids = scans.map(({ asset }) => asset.id).filter((id) => !this.report.newAssetIds.has(id));
    const assets = ids.length > 0 ? await assetsById(sql, ids) : null;
    const keys = groupBy(ids.length > 0 ? await rescanKeysOfAssets(sql, ids) : [], ({ assetId }) => assetId);
    const flawOf = ({ flawDigest }: Sighting): Flaw => this.report.flaws.get(flawDigest) as Flaw;
    return scans.map((given) => {
      const placed = {
        ...given,
        asset: assets?.get(given.asset.id) ?? given.asset,
        sightings: given.sightings(),
      };
      return {
        ...placed,
        comparison: compareRescan(placed, placed.sightings, flawOf, keys.get(placed.asset.id) ?? []),
      };
    });
  }

  private async readHistories(compared: readonly ReadScan[]): Promise<Step> {
    const { sql } = this.edit;
    const held = await findingsOfRescans(
      sql,
      compared.map(({ comparison }) => comparison),
    );
    const findingsByAsset = groupBy(held, ({ assetId }) => assetId);
    const late = compared
      .filter(({ asset, scan, further = [] }) =>
        [{ scan }, ...further].some((part) => !canExtend(asset, part.scan.at)),
      )
      .map(({ asset }) => asset);
    const eventsByAsset = groupBy(await eventsOfAssets(sql, late), ({ assetId }) => assetId);
    const scans = compared.map((placed) => {
      const [findings = [], earlier] = [
        findingsByAsset.get(placed.asset.id),
        eventsByAsset.get(placed.asset.id),
      ];
      const heldIds = [
        ...findings.flatMap(({ history }) => heldObservationIds(history)),
        ...(earlier ?? []).flatMap(observationIdsOf),
      ];
      return { ...placed, findings, earlier, heldIds };
    });
    const cache = new ObservationCache(this.edit.advisories, this.report.flaws);
    await cache.load(
      sql,
      scans.flatMap(({ heldIds }) => heldIds),
    );
    return { scans, cache };
  }

  private async recordStep({ scans, cache }: Step): Promise<ImportOutcome> {
    const { change } = this.edit;
    const outcome = new ImportOutcome(this.report.isPreview);
    const observations: NewObservation[] = [];
    const results = scans.map((placed) => {
      const { asset, findings, earlier } = placed;
      const further = placed.further?.map(({ scan, sightings }) => ({ scan, sightings: sightings() })) ?? [];
      const events = [placed, ...further].map((part) => this.eventOf(placed, part, cache, observations));
      const state = {
        asset,
        findings,
        observation: cache.get,
        nextFindingId: () => change.nextId('finding'),
      };
      const isBelieved = isExemptFromHold(placed);
      const unchanged = new Set(placed.comparison.unchanged.values());
      for (const id of unchanged) outcome.addUnchanged(cache.get(id), isBelieved);
      return {
        events,
        lineScans: events.flatMap(lineScansOf),
        isBelieved,
        ...(earlier
          ? replayHistory(state, [...earlier, ...events], events)
          : extendHistory(state, events, unchanged)),
      };
    });

    await change.insert(OBSERVATIONS, observations);
    await change.insert(
      ASSET_EVENTS,
      results.flatMap(({ events }) => events),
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
    const { importId } = this.report;
    for (const written of await this.edit.write(
      revisions,
      importId === null ? { isRematch: true } : { importId },
    ))
      outcome.add(written);
    return outcome;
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
    placed: ScanInHistory,
    { scan, sightings }: ReadPart,
    cache: ObservationCache,
    added: NewObservation[],
  ): StoredEvent & Scan {
    const idsByDigest = new Map(placed.heldIds.map((id) => [cache.get(id).digest, id]));
    const observationIds = sightings.map((sighting) => {
      const unchangedId = placed.comparison.unchanged.get(sighting.digest);
      if (unchangedId) return cache.add({ ...sighting, id: unchangedId }).id;
      const heldId = idsByDigest.get(sighting.digest);
      if (heldId) return heldId;
      const observation = { ...sighting, id: this.edit.change.nextId('observation') };
      idsByDigest.set(sighting.digest, observation.id);
      added.push({ ...observation, severity: cache.add(observation).flaw.severity });
      return observation.id;
    });
    return {
      ...scan,
      id: this.edit.change.nextId('asset_event'),
      assetId: placed.asset.id,
      importId: this.report.importId,
      mayClose: this.report.mayClose({ asset: placed.asset, scan }),
      observationIds,
    };
  }
}
