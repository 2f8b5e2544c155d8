import { inBatches } from '@trisage/collections';
import { changedSettings, type InventoryChange, withoutChange } from '@trisage/finding-model';
import { invalid } from '@trisage/server/platform';
import {
  deleteInventory,
  insertInventory,
  inventoryById,
  selectInventories,
  type StoredInventory,
} from '../tables/inventories.table';
import { auditOfSettings } from './asset-audit';
import type { Edit } from './edit';
import { forHistories, rewriteHistory } from './rewrite-history';

const ENTRIES_PER_STATEMENT = 1_000;

/** Keeps what an inventory changed, so that it can be undone. */
export function recordInventory(
  edit: Edit,
  summary: Omit<StoredInventory, 'id' | 'uploadedAt'>,
  changes: readonly InventoryChange[],
): void {
  if (changes.length > 0)
    edit.change.withCommit((sql) => insertInventory(sql, { ...summary, uploadedAt: edit.now }, changes));
}

/** Only the latest can be undone, since each holds what the one before it left. */
export async function undoInventory(edit: Edit, id: number): Promise<StoredInventory> {
  const { stored, changes } = await inventoryById(edit.sql, id);
  const [latest = stored] = await selectInventories(edit.sql, { limit: 1 });
  if (latest.id !== id) throw invalid('id', `Undo the later inventory, ${latest.filename}, first.`);

  const changeOf = new Map(changes.map((change) => [change.assetId, change]));
  const steps = await forHistories(edit, [...changeOf.keys()], `Undoing ${stored.filename}`, async (step) => {
    const undone = step.map((one) => ({
      ...one,
      before: one.asset,
      contextBefore: one.asset.context,
      asset: withoutChange(one.asset, changeOf.get(one.asset.id) as InventoryChange),
    }));
    // The replay takes away the names that the inventory added, and the assets that only it named.
    await rewriteHistory(edit, undone, {});
    return undone
      .filter(({ before, asset }) => changedSettings(before, asset).length > 0)
      .map(({ before, asset }) => ({
        ...auditOfSettings(before, asset),
        reason: `Undoing ${stored.filename}.`,
      }));
  });
  for (const entries of inBatches(steps.flat(), ENTRIES_PER_STATEMENT)) edit.audit(...entries);
  // Its assets may all have been merged away, and a change that writes no row would not commit.
  await edit.change.stage(() => Promise.resolve());
  edit.change.withCommit((sql) => deleteInventory(sql, id));
  edit.audit({ action: 'inventory.undo', subject: stored.filename, before: stored });
  return stored;
}
