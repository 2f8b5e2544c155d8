import { isDeepStrictEqual } from 'node:util';
import { distinct } from '@trisage/collections';
import { type AssetContext, CONTEXT_FIELDS } from '@trisage/tris-scoring';
import { type Asset, type AssetSettings, settingsOf } from './asset';

type Listed = AssetSettings & Pick<Asset, 'declared'>;

/** What an inventory did to one asset, which is enough to undo it. */
export interface InventoryChange {
  assetId: number;
  before: Listed;
  after: Listed;
}

/** Null is unknown, or none. */
export interface ChangedSetting {
  field: string;
  from: string | null;
  to: string | null;
  /** A value is lost. Adding a tag loses none. */
  overwrites: boolean;
}

const CONTEXT_NAMES = Object.keys(CONTEXT_FIELDS) as (keyof AssetContext)[];

export function inventoryChangeOf(before: Asset, after: Asset): InventoryChange {
  const listed = (asset: Asset): Listed => ({ ...settingsOf(asset), declared: asset.declared });
  return { assetId: after.id, before: listed(before), after: listed(after) };
}

export function changedSettings(before: AssetSettings, after: AssetSettings): ChangedSetting[] {
  const textOf = (value: unknown): string | null => (value == null || value === '' ? null : String(value));
  const change = (field: string, from: unknown, to: unknown, overwrites = from != null): ChangedSetting => ({
    field,
    from: textOf(from),
    to: textOf(to),
    overwrites,
  });
  const [tagsBefore, tagsAfter] = [before, after].map(({ tags }) => tags.toSorted().join(', '));
  return [
    change('owner', before.owner, after.owner),
    change('tags', tagsBefore, tagsAfter, without(before.tags, after.tags).length > 0),
    ...CONTEXT_NAMES.map((name) => change(name, before.context[name], after.context[name])),
  ].filter(({ from, to }) => from !== to);
}

/** The asset without what the inventory did to it. Whatever has been changed since stays as it is. */
export function withoutChange(asset: Asset, { before, after }: InventoryChange): Asset {
  const restored = <T>(now: T, set: T, old: T): T => (isDeepStrictEqual(now, set) ? old : now);
  const context = CONTEXT_NAMES.map(
    (name) => [name, restored(asset.context[name], after.context[name], before.context[name])] as const,
  );
  const [added, removed] = [without(after.tags, before.tags), without(before.tags, after.tags)];
  // An asset that only the inventory names goes with it, unless someone has worked on it since.
  const mustStay = asset.lastEventAt === null && changedSettings(after, asset).length > 0;
  return {
    ...asset,
    owner: restored(asset.owner, after.owner, before.owner),
    tags: distinct([...without(asset.tags, added), ...removed]).sort(),
    context: Object.fromEntries(context.filter(([, value]) => value !== undefined)),
    declared: mustStay ? asset.declared : restored(asset.declared, after.declared, before.declared),
  };
}

function without(tags: readonly string[], others: readonly string[]): string[] {
  const unwanted = new Set(others);
  return tags.filter((tag) => !unwanted.has(tag));
}
