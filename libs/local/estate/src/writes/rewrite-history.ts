import { distinct, groupBy, inBatches, maxBy } from '@trisage/collections';
import {
  type Asset,
  clocksWithout,
  type Finding,
  type ReconciledFinding,
  replayHistory,
  stillHolds,
} from '@trisage/finding-model';
import { inSteps } from '../ledger/in-steps';
import {
  ASSET_EVENTS,
  eventsOfAssets,
  observationIdsOf,
  type StoredEvent,
} from '../tables/asset-events.table';
import { ASSETS, assetsById } from '../tables/assets.table';
import { CHANGES, changesOfFindings } from '../tables/changes.table';
import { addDueAssets } from '../tables/components.table';
import { FINDINGS, findingsOfAssets } from '../tables/findings.table';
import { ObservationCache, OBSERVATIONS } from '../tables/observations.table';
import { ASSETS_PER_STEP, type Edit, type WriteOptions } from './edit';

/** An asset with the events that it should have from now on, and the findings that it has until then. */
export interface RewrittenAsset {
  asset: Asset;
  events: readonly StoredEvent[];
  findings: readonly Finding[];
  /** The context that it had, if this change gives it another. */
  contextBefore?: Asset['context'];
}

export interface RewrittenHistory {
  findings: (ReconciledFinding & { next: Finding })[];
  dropped: Finding[];
  /** As they were. No scan and no inventory names them any more. */
  removedAssets: Asset[];
}

/** Works the assets and their findings out afresh. The caller stores the events. */
export async function rewriteHistory(
  edit: Edit,
  rewritten: readonly RewrittenAsset[],
  options: WriteOptions & { undoneImportId?: number },
): Promise<RewrittenHistory> {
  const { sql, change } = edit;
  const cache = new ObservationCache(edit.advisories);
  await cache.load(
    sql,
    rewritten.flatMap(({ events }) => events.flatMap(observationIdsOf)),
  );
  const nextFindingId = (): number => change.nextId('finding');
  const results = rewritten.map(({ asset, events, findings }) =>
    replayHistory({ asset, findings, observation: cache.get, nextFindingId }, events),
  );

  const assets = results.map(({ asset }) => asset);
  // A list that is current again was not matched while it was not.
  const due = assets.filter(({ componentLists = [] }, at) =>
    componentLists.some(
      ({ section, digest }) =>
        section && !rewritten[at]?.asset.componentLists?.some((held) => held.digest === digest),
    ),
  );
  if (due.length > 0)
    change.withCommit((transaction) =>
      addDueAssets(
        transaction,
        due.map(({ id }) => id),
      ),
    );
  const isForgotten = ({ lastEventAt, declared }: Asset): boolean =>
    lastEventAt === null && declared === null;
  await change.remove(
    ASSETS,
    assets.map(({ id }) => id),
  );
  await change.insert(
    ASSETS,
    assets.filter((asset) => !isForgotten(asset)),
  );
  const dropped = results.flatMap((result) => result.dropped);
  await change.remove(
    FINDINGS,
    dropped.map(({ id }) => id),
  );
  const revisions = results.flatMap(({ asset, findings }, at) =>
    findings.map((finding) => ({
      ...finding,
      asset,
      draft: {
        ...finding.draft,
        contextBefore: rewritten[at]?.contextBefore,
        clocks: clocksWithout(finding.draft.clocks, options.undoneImportId ?? 0),
      },
    })),
  );
  const findings = await edit.write(revisions, options);

  const remaining = new Map(findings.map(({ next }) => [next.id, next]));
  const logged = await changesOfFindings(
    sql,
    rewritten.flatMap((one) => one.findings.map(({ id }) => id)),
  );
  const untrue = logged.filter((entry) => {
    const finding = remaining.get(entry.findingId);
    // A finding that another import shows too is still new.
    return (
      !finding ||
      !stillHolds(entry, finding) ||
      (entry.importId === options.undoneImportId && entry.type !== 'new')
    );
  });
  await change.remove(
    CHANGES,
    untrue.map(({ id }) => id),
  );
  const removedIds = new Set(assets.filter(isForgotten).map(({ id }) => id));
  return {
    findings,
    dropped,
    removedAssets: rewritten.map(({ asset }) => asset).filter(({ id }) => removedIds.has(id)),
  };
}

/** Leaves the assets as if these events had never happened. */
export async function removeEvents(
  edit: Edit,
  held: readonly RewrittenAsset[],
  isRemoved: (event: StoredEvent) => boolean,
  undoneImportId?: number,
): Promise<RewrittenHistory> {
  const rewritten = held.map((one) => ({
    ...one,
    events: withRetirementsMoved(one.events.filter((event) => !isRemoved(event))),
  }));
  const kept = rewritten.flatMap(({ events }) => events);
  const keptIds = new Set(kept.map((event) => event.id));
  const gone = held.flatMap(({ events }) => events).filter((event) => !keptIds.has(event.id));
  const stillShown = new Set(kept.flatMap(observationIdsOf));
  await edit.change.replace(
    ASSET_EVENTS,
    kept.filter(({ type }) => type === 'retirement'),
  );
  await edit.change.remove(
    ASSET_EVENTS,
    gone.map((event) => event.id),
  );
  await edit.change.remove(
    OBSERVATIONS,
    distinct(gone.flatMap(observationIdsOf)).filter((one) => !stillShown.has(one)),
  );
  return rewriteHistory(edit, rewritten, { isCorrection: true, undoneImportId });
}

/** A retirement goes back to the last event that remains before it. With none left there is nothing to have retired. */
function withRetirementsMoved(events: readonly StoredEvent[]): StoredEvent[] {
  const times = events.filter(({ type }) => type !== 'retirement').map(({ at }) => at);
  if (times.length === 0) return [];
  const latestUntil = (end: string): string =>
    maxBy(
      times.filter((at) => at <= end),
      String,
    ) ?? end;
  return events.map((event) =>
    event.type === 'retirement' ? { ...event, at: latestUntil(event.at) } : event,
  );
}

/** Reads the histories of those of the assets that exist, a few at a time, and lets edits in between. */
export function forHistories<T>(
  { sql, change }: Edit,
  assetIds: readonly number[],
  task: string,
  work: (step: RewrittenAsset[]) => Promise<T>,
): Promise<T[]> {
  return inSteps(change, {
    task,
    batches: [...inBatches(assetIds, ASSETS_PER_STEP)],
    assetIdOf: (id) => id,
    async read(ids) {
      const assets = [...(await assetsById(sql, ids)).values()];
      const events = groupBy(await eventsOfAssets(sql, assets), ({ assetId }) => assetId);
      const findings = groupBy(await findingsOfAssets(sql, assets), ({ assetId }) => assetId);
      return assets.map((asset) => ({
        asset,
        events: events.get(asset.id) ?? [],
        findings: findings.get(asset.id) ?? [],
      }));
    },
    work,
  });
}
