import { Injectable } from '@nestjs/common';
import { inBatches } from '@trisage/collections';
import {
  type Asset,
  AssetDirectory,
  clueOfEntry,
  type InventoryEntry,
  newAsset,
  withEntry,
  withOwnerRules,
} from '@trisage/finding-model';
import { setImmediate as yieldTurn } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { Editor } from '../editing/editor';
import { assetsLike } from '../store/assets.table';
import { selectOwnerRules } from '../store/rules.table';
import { auditOfSettings } from './asset-audit';

const ENTRIES_PER_TURN = 1_000;

@Injectable()
export class InventoryLoader {
  constructor(private readonly editor: Editor) {}

  /** Sets the owner, tags and context of each entry's asset, making those that are new. Returns their number. */
  load(entries: readonly InventoryEntry[], dryRun: boolean): Promise<number> {
    return this.editor.edit(
      async (edit) => {
        const held = new Map(
          (await assetsLike(edit.sql, entries.map(clueOfEntry))).map((asset) => [asset.id, asset]),
        );
        const directory = new AssetDirectory(held.values());
        const rules = await selectOwnerRules(edit.sql);
        const named = new Map<number, Asset>();
        for (const [index, entry] of entries.entries()) {
          if (index % ENTRIES_PER_TURN === 0) await yieldTurn();
          const clue = clueOfEntry(entry);
          const known =
            directory.find(clue) ??
            withOwnerRules(newAsset(edit.change.nextId('asset'), clue.kind, clue), rules);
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
      },
      { rehearsal: dryRun },
    );
  }
}
