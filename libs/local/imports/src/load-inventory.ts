import { setImmediate as yieldTurn } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { inBatches } from '@trisage/collections';
import {
  type Asset,
  AssetDirectory,
  assetRefOfEntry,
  type InventoryEntry,
  withEntry,
} from '@trisage/finding-model';
import { auditOfSettings, type EstateEdit } from '@trisage/local/estate';

const ENTRIES_PER_TURN = 1_000;

/** Sets the owner, tags and context of each entry's asset, making those that are new. Returns their number. */
export async function loadInventory(edit: EstateEdit, entries: readonly InventoryEntry[]): Promise<number> {
  const held = new Map(
    (await edit.read.assets.matching(entries.map(assetRefOfEntry))).map((asset) => [asset.id, asset]),
  );
  const directory = new AssetDirectory(held.values());
  const rules = await edit.read.rules.ownerRules();
  const named = new Map<number, Asset>();
  for (const [index, entry] of entries.entries()) {
    if (index % ENTRIES_PER_TURN === 0) await yieldTurn();
    const ref = assetRefOfEntry(entry);
    const known = directory.find(ref) ?? edit.newAsset(ref, rules);
    const asset = withEntry(known, entry);
    directory.put(asset);
    named.set(asset.id, asset);
  }
  const changed = [...named.values()].filter((asset) => !isDeepStrictEqual(asset, held.get(asset.id)));
  await edit.saveAssets(changed);
  for (const some of inBatches(changed, ENTRIES_PER_TURN))
    edit.audit(
      ...some.map((asset) => ({
        ...auditOfSettings(held.get(asset.id), asset),
        reason: 'From an inventory.',
      })),
    );
  return named.size;
}
