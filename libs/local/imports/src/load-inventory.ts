import { setImmediate as yieldTurn } from 'node:timers/promises';
import { getOrCreate, inBatches } from '@trisage/collections';
import {
  type Asset,
  AssetDirectory,
  assetRefOfEntry,
  changedSettings,
  checkNamesAdded,
  inventoryChangeOf,
  type InventoryEntry,
  withEntry,
} from '@trisage/finding-model';
import { auditOfSettings, type EstateEdit, MOST_PREVIEWED } from '@trisage/local/estate';
import type { InventoryResult, ListedAsset } from './inventory.dto';

const ENTRIES_PER_TURN = 1_000;
const MOST_NAMED = 10;

interface InventoryOptions {
  filename: string;
  keepTags?: boolean;
}

/** An asset that the inventory names: as it was, as its entries leave it, and those entries. */
interface Match {
  before: Asset;
  after: Asset;
  isNew: boolean;
  entries: InventoryEntry[];
}

/** Sets the owner, tags and context of each entry's asset, making those that are new. */
export async function loadInventory(
  edit: EstateEdit,
  entries: readonly InventoryEntry[],
  options: InventoryOptions,
): Promise<{ inventory: InventoryResult; warnings: string[] }> {
  const { matches, ambiguous } = await matchEntries(edit, entries, options);
  const all = [...matches.values()];
  const made = all.filter(({ isNew }) => isNew);
  await edit.saveAssets(made.map(({ after }) => after));
  const heldIds = all.filter(({ isNew }) => !isNew).map(({ after }) => after.id);
  const updated = await edit.updateAssets('Applying an inventory', heldIds, (asset) =>
    (matches.get(asset.id)?.entries ?? []).reduce<Asset>(
      (one, entry) => withEntry(one, entry, options),
      asset,
    ),
  );

  const audited = [...updated, ...made.map(({ after }) => ({ before: undefined, after }))];
  for (const some of inBatches(audited, ENTRIES_PER_TURN))
    edit.audit(
      ...some.map(({ before, after }) => ({
        ...auditOfSettings(before, after),
        reason: 'From an inventory.',
      })),
    );
  const inventory = resultOf(all);
  edit.recordInventory(
    { filename: options.filename, created: inventory.created, updated: inventory.updated },
    [...updated, ...made].map(({ before, after }) => inventoryChangeOf(before, after)),
  );
  return { inventory, warnings: ambiguous.length > 0 ? [ambiguityWarning(ambiguous)] : [] };
}

async function matchEntries(
  edit: EstateEdit,
  entries: readonly InventoryEntry[],
  options: InventoryOptions,
): Promise<{ matches: Map<number, Match>; ambiguous: string[] }> {
  const directory = new AssetDirectory(await edit.read.assets.matching(entries.map(assetRefOfEntry)));
  const rules = await edit.read.rules.ownerRules();
  const matches = new Map<number, Match>();
  const ambiguous: string[] = [];
  for (const [index, entry] of entries.entries()) {
    if (index % ENTRIES_PER_TURN === 0) await yieldTurn();
    const ref = assetRefOfEntry(entry);
    const found = directory.find(ref) ?? directory.findByShortName(ref);
    if (found === 'ambiguous') {
      ambiguous.push(entry.name);
      continue;
    }
    const known = found ?? edit.newAsset(ref, rules);
    const match = getOrCreate(matches, known.id, () => ({
      before: known,
      after: known,
      isNew: !found,
      entries: [],
    }));
    match.after = withEntry(known, entry, options);
    match.entries.push(entry);
    checkNamesAdded(match.before, match.after);
    directory.put(match.after);
  }
  return { matches, ambiguous };
}

function resultOf(matches: readonly Match[]): InventoryResult {
  const listed = matches.map(({ before, after, isNew, entries }): ListedAsset => {
    // What the owner rules give a new asset is not lost, since it never had it.
    const changes = changedSettings(isNew ? { owner: null, tags: [], context: {} } : before, after);
    const effect = isNew
      ? 'created'
      : changes.some(({ overwrites }) => overwrites)
        ? 'overwritten'
        : changes.length > 0
          ? 'updated'
          : 'unchanged';
    return { name: after.name, listedAs: entries[0]?.name ?? after.name, effect, changes };
  });
  const [overwritten = [], created = [], updated = [], unchanged = []] = (
    ['overwritten', 'created', 'updated', 'unchanged'] as const
  ).map((wanted) => listed.filter(({ effect }) => effect === wanted));
  return {
    created: created.length,
    updated: updated.length + overwritten.length,
    overwritten: overwritten.length,
    unchanged: unchanged.length,
    assets: [overwritten, created, updated, unchanged].flatMap((some) => some.slice(0, MOST_PREVIEWED)),
  };
}

function ambiguityWarning(names: readonly string[]): string {
  const rest = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : '';
  return `Left out, because several hosts have that short name: ${names.slice(0, MOST_NAMED).join(', ')}${rest}. Give the full name or an address.`;
}
