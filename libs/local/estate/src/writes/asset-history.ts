import { mergedAsset, tagPreMergeScans, inTimeOrder, joinScans, linesAfter } from '@trisage/finding-model';
import { invalid } from '@trisage/server/platform';
import { ASSET_EVENTS, eventsOfAssets, type StoredEvent } from '../tables/asset-events.table';
import { assetById, ASSETS } from '../tables/assets.table';
import { findingsOfAssets } from '../tables/findings.table';
import type { Edit } from './edit';
import { rewriteHistory } from './rewrite-history';

/** The whole asset, or one of its lines. */
export async function retireAsset(edit: Edit, id: number, line?: string): Promise<void> {
  const { sql, change, now } = edit;
  const asset = await assetById(sql, id);
  if (asset.retiredAt) return;
  const held = await eventsOfAssets(sql, [asset]);
  const names = held
    .toSorted(inTimeOrder)
    .reduce(linesAfter, [])
    .map(({ name }) => name);
  if (line !== undefined && !names.includes(line))
    throw invalid(
      'line',
      `${asset.name} has no line "${line}". Its lines are: ${names.join(', ') || 'none'}.`,
    );
  const retirement: StoredEvent = {
    type: 'retirement',
    id: change.nextId('asset_event'),
    assetId: id,
    importId: null,
    at: asset.lastEventAt ?? now,
    decidedAt: now,
    line,
  };
  await change.insert(ASSET_EVENTS, [retirement]);
  edit.audit({
    action: 'asset.retire',
    subject: line === undefined ? asset.name : `line ${line} of ${asset.name}`,
    before: { retired: false },
    after: { retired: true },
  });
  const events = [...held, retirement];
  await rewriteHistory(edit, [{ asset, events, findings: await findingsOfAssets(sql, [asset]) }], {});
}

/** The first asset becomes part of the second, with its names, scans and decisions. */
export async function mergeAssets(edit: Edit, id: number, intoId: number): Promise<void> {
  const { sql, change } = edit;
  const [other, kept] = [await assetById(sql, id), await assetById(sql, intoId)];
  if (id === intoId) throw invalid('into', 'An asset cannot be merged into itself.');
  if (other.kind === 'host' && kept.kind !== 'host') {
    throw invalid('into', `${other.name} is a host and ${kept.name} is not. Merge them the other way round.`);
  }
  const held = await eventsOfAssets(sql, [kept, other]);
  // One half's retirement must not retire the other half's findings.
  const staysRetired = kept.retiredAt !== null && other.retiredAt !== null;
  const remaining = held.filter(
    (event) => event.type !== 'retirement' || event.line !== undefined || staysRetired,
  );
  const parts = [intoId, id].flatMap((part) =>
    tagPreMergeScans(
      part,
      remaining.filter(({ assetId }) => assetId === part),
    ),
  );
  const events = joinScans(parts.map((event) => ({ ...event, assetId: intoId })));
  await change.remove(
    ASSET_EVENTS,
    held.map((event) => event.id),
  );
  await change.insert(ASSET_EVENTS, events);
  await change.remove(ASSETS, [id]);
  edit.audit({
    action: 'asset.merge',
    subject: other.name,
    before: { id, name: other.name },
    after: { id: intoId, name: kept.name },
  });
  const findings = await findingsOfAssets(sql, [kept, other]);
  await rewriteHistory(edit, [{ asset: mergedAsset(kept, other), events, findings }], { isCorrection: true });
}
