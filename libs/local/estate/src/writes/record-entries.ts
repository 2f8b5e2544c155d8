import {
  type Asset,
  canExtend,
  digestOf,
  extendHistory,
  type Decision,
  type Finding,
  heldObservationIds,
  type ManualEntry,
  type ManualFields,
  manualFinding,
  replayHistory,
  ReportFlaws,
  sightingOf,
  timeOfEntry,
} from '@trisage/finding-model';
import { ASSET_EVENTS, eventsOfAssets, observationIdsOf } from '../tables/asset-events.table';
import { ASSETS } from '../tables/assets.table';
import { FINDINGS, findingsOfAssets } from '../tables/findings.table';
import { type NewObservation, ObservationCache, OBSERVATIONS, saveFlaws } from '../tables/observations.table';
import type { Edit } from './edit';

export interface Description {
  fields: ManualFields;
  foundAt: string;
  migrationKey?: string;
  /** What was decided before it was entered. */
  decision?: Decision;
}

/** One thing that a person says of a finding. */
export type Statement =
  | { action: 'enter'; description: Description }
  | { action: 'correct'; finding: Finding; description: Description }
  | { action: 'close' | 'reopen'; finding: Finding; note: string };

/** Adds the statements to the asset's history, and returns their findings in the same order. */
export async function recordEntries(
  edit: Edit,
  asset: Asset,
  statements: readonly Statement[],
): Promise<Finding[]> {
  const { sql, change, now, caller } = edit;
  const [flaws, observations] = [new ReportFlaws(), [] as NewObservation[]];
  const observe = ({ fields, foundAt, migrationKey }: Description): number => {
    const described = manualFinding(fields, foundAt);
    const sighting = sightingOf(described, flaws.of(described));
    const migrated = migrationKey && { migrationKey, digest: digestOf([sighting.digest, migrationKey]) };
    const id = change.nextId('observation');
    observations.push({ ...sighting, ...migrated, id, severity: described.severity });
    return id;
  };
  const { kind, name, addresses } = asset;
  const at = timeOfEntry(asset, now);
  const entries = statements.map((one): ManualEntry & { assetId: number; importId: null } => {
    const id = change.nextId('asset_event');
    const history = 'finding' in one ? one.finding.history : undefined;
    return {
      type: 'manual',
      id,
      assetId: asset.id,
      importId: null,
      at,
      key: history?.manual?.key ?? id,
      action: one.action,
      by: caller.name,
      decidedAt: now,
      note: 'note' in one ? one.note : null,
      observationIds:
        'description' in one ? [observe(one.description)] : (history?.trails[0]?.observationIds ?? []),
      seenAs: [{ kind, name, aliases: [], addresses, os: null, attributes: {} }],
    };
  });

  const earlier = canExtend(asset, at) ? null : await eventsOfAssets(sql, [asset]);
  const findings = earlier
    ? await findingsOfAssets(sql, [asset])
    : statements.flatMap((one) => ('finding' in one ? one.finding : []));
  const cache = new ObservationCache(edit.advisories, new Map(flaws.byDigest));
  for (const observation of observations) cache.add(observation);
  await cache.load(sql, [
    ...findings.flatMap(({ history }) => heldObservationIds(history)),
    ...(earlier ?? []).flatMap(observationIdsOf),
  ]);
  const state = { asset, findings, observation: cache.get, nextFindingId: () => change.nextId('finding') };
  const result = earlier ? replayHistory(state, [...earlier, ...entries]) : extendHistory(state, entries);

  await saveFlaws(sql, change, [...flaws.byDigest.values()]);
  await change.insert(OBSERVATIONS, observations);
  await change.insert(ASSET_EVENTS, entries);
  await change.replace(ASSETS, [result.asset]);
  await change.remove(
    FINDINGS,
    result.dropped.map(({ id }) => id),
  );
  const decisions = new Map<unknown, Decision | undefined>(
    statements.map((one, place) => [
      entries[place]?.key,
      'description' in one ? one.description.decision : undefined,
    ]),
  );
  for (const { draft } of result.findings) {
    const decision = decisions.get(draft.history.manual?.key);
    if (decision) draft.handling = { ...draft.handling, decision };
  }
  const written = await edit.write(result.findings.map((one) => ({ ...one, asset: result.asset })));
  const byKey = new Map(written.map(({ next }) => [next.history.manual?.key, next]));
  return entries.map(({ key }) => byKey.get(key) as Finding);
}
