import { Injectable } from '@nestjs/common';
import { AssetList, type AssetView, FixList } from '@trisage/local/findings';
import { Database } from '@trisage/server/platform';
import type { AssetHeat, AssetHeatmap } from './metrics.dto';

export const HEATMAP_ASSETS = 50;
const ACTIONS_SHOWN = 3;

type Counts = Pick<AssetHeat, 'id' | 'criticalCount' | 'highCount' | 'kevFindings' | 'overdueFindings'>;

@Injectable()
export class Heatmap {
  constructor(
    private readonly database: Database,
    private readonly assets: AssetList,
    private readonly fixes: FixList,
  ) {}

  /** The riskiest assets that have open findings. */
  async top({ owner, tag }: { owner?: string; tag?: string } = {}): Promise<AssetHeatmap> {
    const { assets } = await this.assets.page({ owner, tag, limit: HEATMAP_ASSETS });
    const rows = await this.database.query<Counts>(
      `SELECT asset_id AS id, count(*) FILTER (WHERE severity = 'critical') AS "criticalCount",
         count(*) FILTER (WHERE severity = 'high') AS "highCount", count(*) FILTER (WHERE kev_cve_ids <> '{}') AS "kevFindings",
         count(*) FILTER (WHERE overdue) AS "overdueFindings"
       FROM finding WHERE asset_id = ANY($1) AND state = 'open' AND NOT informational GROUP BY asset_id`,
      [assets.map(({ id }) => id)],
    );
    const heat: AssetHeat[] = [];
    for (const asset of assets) {
      const counts = rows.find(({ id }) => id === asset.id);
      if (counts)
        heat.push({ ...summaryOf(asset), ...counts, recommendedActions: await this.actionsFor(asset) });
    }
    return { total: heat.length, assets: heat };
  }

  private async actionsFor({ id }: AssetView): Promise<string[]> {
    const { fixes, withoutFix } = await this.fixes.page({ assetId: id, limit: ACTIONS_SHOWN });
    const actions = fixes.map(({ action }) => action);
    const unfixable = `No fix is known for ${withoutFix} of its findings: mitigate them, or accept the risk.`;
    return [...actions, ...(withoutFix > 0 ? [unfixable] : [])];
  }
}

function summaryOf({
  name,
  owner,
  riskScore,
  band,
  openFindings,
  bands,
  lastScanAt,
}: AssetView): Omit<AssetHeat, keyof Counts | 'recommendedActions'> {
  return { name, owner, riskScore, band, openFindings, bands, lastScanAt };
}
