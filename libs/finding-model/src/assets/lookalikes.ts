import { nameKey } from '@trisage/text-streams';
import type { AssetNames } from './asset';

/** An earlier release kept apart names that only look the same. Each such asset keeps the reports that spell it its way. */
export function withoutLookalikes<T extends AssetNames>(assets: T[], { name }: AssetNames): T[] {
  const isCalled = (asset: T, spelling: (text: string) => string): boolean =>
    [asset.name, ...asset.aliases].some((known) => spelling(known) === spelling(name));
  const isExact = (asset: T): boolean => isCalled(asset, (text) => text.toLowerCase());
  if (assets.length < 2 || !assets.some(isExact)) return assets;
  return assets.filter((asset) => isExact(asset) || !isCalled(asset, nameKey));
}
