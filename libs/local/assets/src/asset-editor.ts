import { Injectable } from '@nestjs/common';
import { distinct } from '@trisage/collections';
import { type OwnerRule, withOwnerRules } from '@trisage/finding-model';
import { auditOfSettings, Estate } from '@trisage/local/estate';
import type { Caller } from '@trisage/local/identity';
import { notFound } from '@trisage/server/platform';
import type { AssetContext } from '@trisage/tris-scoring';

/** The fields to set, and those to make unknown again. */
export interface ContextUpdate {
  set: AssetContext;
  clear: string[] | 'all';
}

/** What is not given stays as it is, and null clears. */
export interface AssetUpdate {
  owner?: string | null;
  tags?: string[] | null;
  addTags?: string[];
  context?: ContextUpdate | null;
}

@Injectable()
export class AssetEditor {
  constructor(private readonly estate: Estate) {}

  update(caller: Caller, ids: readonly number[], update: AssetUpdate): Promise<void> {
    return this.estate.editNow(caller, async (edit) => {
      const held = await edit.read.assets.byIds(ids);
      const updated = distinct(ids).map((id) => {
        const asset = held.get(id);
        if (!asset) throw notFound(`There is no asset ${id}.`);
        const { owner = asset.owner, tags = asset.tags, addTags = [], context } = update;
        return {
          ...asset,
          owner,
          tags: distinct([...(tags ?? []), ...addTags]).sort(),
          context: updatedContext(asset.context, context),
        };
      });
      await edit.saveAssets(updated);
      edit.audit(...updated.map((asset) => auditOfSettings(held.get(asset.id), asset)));
    });
  }

  /** Replaces the rules. Returns how many assets that exist already they changed. */
  setOwnerRules(caller: Caller, rules: readonly OwnerRule[], applyToExisting: boolean): Promise<number> {
    return this.estate.edit(caller, async (edit) => {
      const before = { rules: await edit.read.rules.ownerRules() };
      await edit.setOwnerRules(rules);
      const ids = (applyToExisting ? await edit.read.assets.all() : []).map(({ id }) => id);
      const changed = await edit.updateAssets('Applying the owner rules', ids, (asset) =>
        withOwnerRules(asset, rules),
      );

      edit.audit({
        action: 'owner_rules.update',
        subject: 'owner rules',
        before,
        after: { rules, assetsChanged: changed.length },
      });
      return changed.length;
    });
  }
}

function updatedContext(held: AssetContext, update: ContextUpdate | null | undefined): AssetContext {
  if (update === undefined) return held;
  if (update === null || update.clear === 'all') return {};
  const { set, clear } = update;
  return { ...Object.fromEntries(Object.entries(held).filter(([field]) => !clear.includes(field))), ...set };
}
