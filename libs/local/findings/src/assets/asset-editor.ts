import { Injectable } from '@nestjs/common';
import { distinct } from '@trisage/collections';
import {
  absorb,
  asPart,
  type Asset,
  inTimeOrder,
  joinScans,
  linesAfter,
  type OwnerRule,
  withOwnerRules,
} from '@trisage/finding-model';
import { Database, invalid, notFound } from '@trisage/server/platform';
import type { AssetContext } from '@trisage/tris-scoring';
import { isDeepStrictEqual } from 'node:util';
import { Editor } from '../editing/editor';
import { rewriteHistory } from '../editing/rewrite-history';
import { ASSET_EVENTS, eventsOfAssets, type StoredEvent } from '../store/asset-events.table';
import { assetById, ASSETS, assetsById, selectAssets } from '../store/assets.table';
import { findingsOfAssets } from '../store/findings.table';
import { OWNER_RULES, selectOwnerRules } from '../store/rules.table';
import { auditOfSettings } from './asset-audit';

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
  constructor(
    private readonly database: Database,
    private readonly editor: Editor,
  ) {}

  update(ids: readonly number[], update: AssetUpdate): Promise<void> {
    return this.editor.edit(async (edit) => {
      const held = await assetsById(edit.sql, ids);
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

  /** The whole asset, or one of its lines. */
  retire(id: number, line?: string): Promise<void> {
    return this.editor.edit(async (edit) => {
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
    });
  }

  /** The first asset becomes part of the second, with its names, scans and decisions. */
  merge(id: number, intoId: number): Promise<void> {
    return this.editor.edit(async (edit) => {
      const { sql, change } = edit;
      const [other, kept] = [await assetById(sql, id), await assetById(sql, intoId)];
      if (id === intoId) throw invalid('into', 'An asset cannot be merged into itself.');
      if (other.kind === 'host' && kept.kind !== 'host') {
        throw invalid(
          'into',
          `${other.name} is a host and ${kept.name} is not. Merge them the other way round.`,
        );
      }
      const held = await eventsOfAssets(sql, [kept, other]);
      // One half's retirement must not retire the other half's findings.
      const staysRetired = kept.retiredAt !== null && other.retiredAt !== null;
      const standing = held.filter(
        (event) => event.type === 'scan' || event.line !== undefined || staysRetired,
      );
      const parts = [intoId, id].flatMap((part) =>
        asPart(
          part,
          standing.filter(({ assetId }) => assetId === part),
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
      await rewriteHistory(edit, [{ asset: absorb(kept, other), events, findings }], { isCorrection: true });
    });
  }

  async ownerRules(): Promise<OwnerRule[]> {
    return (await selectOwnerRules(this.database)).map(({ id, ...rule }) => rule);
  }

  /** Replaces the rules. Returns how many assets that exist already they changed. */
  setOwnerRules(rules: readonly OwnerRule[], applyToExisting: boolean): Promise<number> {
    return this.editor.edit(async (edit) => {
      const { sql, change } = edit;
      const held = await selectOwnerRules(sql);
      await change.remove(
        OWNER_RULES,
        held.map(({ id }) => id),
      );
      await change.insert(
        OWNER_RULES,
        rules.map((rule) => ({ ...rule, id: change.nextId('owner_rule') })),
      );
      const changed = (applyToExisting ? await selectAssets(sql, '') : []).flatMap((asset): Asset[] => {
        const ruled = withOwnerRules(asset, rules);
        return isDeepStrictEqual(ruled, asset) ? [] : [ruled];
      });
      await edit.saveAssets(changed);
      const before = { rules: held.map(({ id, ...rule }) => rule) };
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
