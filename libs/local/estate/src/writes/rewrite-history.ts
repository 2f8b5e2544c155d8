import {
  type Asset,
  clocksWithout,
  type Finding,
  type ReconciledFinding,
  replayHistory,
  stillHolds,
} from '@trisage/finding-model';
import { observationIdsOf, type StoredEvent } from '../tables/asset-events.table';
import { ASSETS } from '../tables/assets.table';
import { CHANGES, changesOfFindings } from '../tables/changes.table';
import { FINDINGS } from '../tables/findings.table';
import { ObservationCache } from '../tables/observations.table';
import type { Edit, WriteOptions } from './edit';

/** An asset with the events that it should have from now on, and the findings that it has until then. */
export interface RewrittenAsset {
  asset: Asset;
  events: readonly StoredEvent[];
  findings: readonly Finding[];
}

/** Works the assets and their findings out afresh. The caller stores the events. */
export async function rewriteHistory(
  edit: Edit,
  rewritten: readonly RewrittenAsset[],
  options: WriteOptions & { undoneImportId?: number },
): Promise<{ assets: Asset[]; findings: (ReconciledFinding & { next: Finding })[] }> {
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
  await change.remove(
    FINDINGS,
    results.flatMap(({ dropped }) => dropped.map(({ id }) => id)),
  );
  const revisions = results.flatMap(({ asset, findings }) =>
    findings.map((finding) => ({
      ...finding,
      asset,
      draft: { ...finding.draft, clocks: clocksWithout(finding.draft.clocks, options.undoneImportId ?? 0) },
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
  return { assets, findings };
}
