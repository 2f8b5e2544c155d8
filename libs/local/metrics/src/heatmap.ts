import type { EstateReader } from '@trisage/local/estate';
import type { AssetHeat, AssetHeatmap, HeatmapQuery } from './metrics.dto';

export const HEATMAP_ASSETS = 50;
const ACTIONS_SHOWN = 3;

/** The riskiest assets that have open findings. */
export async function heatmapOf(estate: EstateReader, { owner, tag }: HeatmapQuery): Promise<AssetHeatmap> {
  const { assets } = await estate.assets.page({ owner, tag, limit: HEATMAP_ASSETS });
  const rows = await estate.metrics.openCounts(assets.map(({ id }) => id));
  const heat: AssetHeat[] = [];
  for (const asset of assets) {
    const counts = rows.find(({ id }) => id === asset.id);
    const { name, owner, riskScore, band, openFindings, bands, lastScanAt } = asset;
    const shown = { name, owner, riskScore, band, openFindings, bands, lastScanAt };
    if (counts) heat.push({ ...shown, ...counts, recommendedActions: await actionsFor(estate, asset.id) });
  }
  return { total: heat.length, assets: heat };
}

async function actionsFor(estate: EstateReader, assetId: number): Promise<string[]> {
  const { fixes, withoutFix } = await estate.fixes.page({ assetIds: [assetId], limit: ACTIONS_SHOWN });
  const unfixable = `No fix is known for ${withoutFix} of its findings: mitigate them, or accept the risk.`;
  return [...fixes.map(({ action }) => action), ...(withoutFix > 0 ? [unfixable] : [])];
}
