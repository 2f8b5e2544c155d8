import { setImmediate as yieldTurn } from 'node:timers/promises';
import { getOrCreate, inBatches } from '@trisage/collections';
import {
  type Asset,
  AssetDirectory,
  assetRefOfEntry,
  checkNamesAdded,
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
  const [made, entriesOfHeld] = [new Map<number, Asset>(), new Map<number, InventoryEntry[]>()];
  const first = new Map<number, Asset>();
  for (const [index, entry] of entries.entries()) {
    if (index % ENTRIES_PER_TURN === 0) await yieldTurn();
    const ref = assetRefOfEntry(entry);
    const known = directory.find(ref) ?? edit.newAsset(ref, rules);
    const asset = withEntry(known, entry);
    checkNamesAdded(
      getOrCreate(first, asset.id, () => known),
      asset,
    );
    directory.put(asset);
    if (held.has(asset.id)) getOrCreate(entriesOfHeld, asset.id, () => []).push(entry);
    else made.set(asset.id, asset);
  }
  await edit.saveAssets([...made.values()]);
  const updated = await edit.updateAssets('Applying an inventory', [...entriesOfHeld.keys()], (asset) =>
    (entriesOfHeld.get(asset.id) ?? []).reduce(withEntry, asset),
  );
  const changed = [...updated, ...[...made.values()].map((after) => ({ before: undefined, after }))];
  for (const some of inBatches(changed, ENTRIES_PER_TURN))
    edit.audit(
      ...some.map(({ before, after }) => ({
        ...auditOfSettings(before, after),
        reason: 'From an inventory.',
      })),
    );
  return made.size + entriesOfHeld.size;
}
