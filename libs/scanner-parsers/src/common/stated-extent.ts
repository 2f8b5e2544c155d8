import type { AssetCoverage, Extent } from '../types';

/** Leaves out the limits that are not set, and the extent itself if none is. */
export function statedExtent(limits: Extent): Pick<AssetCoverage, 'extent'> {
  const { skipped, ...others } = limits;
  const entries = Object.entries({ ...others, skipped: skipped?.length ? skipped : undefined });
  const stated = entries.filter(([, limit]) => limit !== undefined);
  return stated.length > 0 ? { extent: Object.fromEntries(stated) } : {};
}
