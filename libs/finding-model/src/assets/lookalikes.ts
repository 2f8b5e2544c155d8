import { nameKey } from '@trisage/text-streams';
import type { AssetNames } from './asset';

/** Release 0.1.0 made separate assets of look-alike names. A report goes to the one that has its exact spelling. */
export function withoutLookalikes<T extends AssetNames>(assets: T[], { name }: AssetNames): T[] {
  const isCalled = (asset: T, spelling: (text: string) => string): boolean =>
    [asset.name, ...asset.aliases].some((known) => spelling(known) === spelling(name));
  const isExact = (asset: T): boolean => isCalled(asset, (text) => text.toLowerCase());
  if (assets.length < 2 || !assets.some(isExact)) return assets;
  return assets.filter((asset) => isExact(asset) || !isCalled(asset, nameKey));
}
