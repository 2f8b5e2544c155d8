import { distinct } from '@trisage/collections';
import { parseImageReference } from '@trisage/scanner-parsers';
import { type Asset, withNamesOf } from './asset';
import type { AssetRef } from './asset-directory';
import { addressesOf } from './host-names';
import type { InventoryEntry } from './inventory';

/** An inventory does not say what kind of thing a name is, so its shape decides for a new asset. */
export function assetRefOfEntry({ name, addresses }: Pick<InventoryEntry, 'name' | 'addresses'>): AssetRef {
  const bare = { aliases: [], addresses: [], anyKind: true };
  if (/^https?:\/\/[^/]+\/?$/i.test(name) && URL.canParse(name))
    return { ...bare, kind: 'site', name: new URL(name).origin };
  if (name.includes('://')) return { ...bare, kind: 'project', name };
  if (name.includes('/'))
    return { ...bare, kind: 'image', name: parseImageReference(name)?.repository ?? name };
  return { ...bare, kind: 'host', name, addresses: distinct(addressesOf({ name, addresses })) };
}

/** The asset as the entry describes it. It stays listed even when no import shows it. */
export function withEntry(asset: Asset, entry: InventoryEntry, { keepTags = false } = {}): Asset {
  const { name, aliases, addresses } = withNamesOf(asset, assetRefOfEntry(entry));
  const declared = { name, aliases, addresses };
  return {
    ...asset,
    ...declared,
    declared,
    owner: entry.owner ?? asset.owner,
    tags:
      entry.tags && keepTags ? distinct([...asset.tags, ...entry.tags]).sort() : (entry.tags ?? asset.tags),
    context: { ...asset.context, ...entry.context },
  };
}
