import type { EstateReader } from '@trisage/local/estate';
import type { AssetHeatmap, HeatmapQuery } from './metrics.dto';

export const HEATMAP_ASSETS = 50;
const ACTIONS_SHOWN = 3;

/** The riskiest assets that have open findings. */
export async function heatmapOf(
  estate: EstateReader,
  { owner, team, tag }: HeatmapQuery,
): Promise<AssetHeatmap> {
  const rows = await estate.assets.pageWithWork({ owner, team, tag, limit: HEATMAP_ASSETS }, ACTIONS_SHOWN);
  const assets = rows.map(({ asset, counts, actions, withoutFix }) => {
    const { name, owner, riskScore, band, openFindings, bands, lastScanAt } = asset;
    const shown = { name, owner, riskScore, band, openFindings, bands, lastScanAt };
    const unfixable = `No fix is known for ${withoutFix} of its findings: mitigate them, or accept the risk.`;
    return { ...shown, ...counts, recommendedActions: [...actions, ...(withoutFix > 0 ? [unfixable] : [])] };
  });
  return { total: assets.length, assets };
}
