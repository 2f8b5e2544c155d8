import { Injectable } from '@nestjs/common';
import { distinct, groupBy, maxBy } from '@trisage/collections';
import type { Page } from '@trisage/server/http';
import { Database } from '@trisage/server/platform';
import { type Band, score, type Signals } from '@trisage/tris-scoring';
import { IntelSource } from '../editing/intel-source';
import { importById } from '../store/imports.table';
import { AssetList, type AssetView } from './asset-list';

const TOP_CVES = 5;

export interface CveRisk {
  id: string;
  score: number;
  band: Band;
  isKev: boolean;
  epssScore: number | null;
  ransomwareSignal: boolean;
  wormable: boolean | null;
}

export interface RiskHostView extends AssetView {
  cveCount: number;
  kevCount: number;
  maxEpss: number | null;
  ransomwareSignal: boolean;
  wormable: boolean | null;
  topCves: CveRisk[];
}

/** The assets that an import covered, with the signals of the CVEs that are open on them now. */
@Injectable()
export class RiskHosts {
  constructor(
    private readonly database: Database,
    private readonly assets: AssetList,
    private readonly intelSource: IntelSource,
  ) {}

  async ofImport(importId: number, page: Page): Promise<{ total: number; hosts: RiskHostView[] }> {
    await importById(this.database, importId);
    const { total, assets } = await this.assets.page({ ...page, importId, state: 'all' });
    const rows = await this.database.query<{ assetId: number; cveIds: string[] }>(
      `SELECT asset_id AS "assetId", cve_ids AS "cveIds" FROM finding WHERE asset_id = ANY($1) AND state = 'open' AND cve_ids <> '{}'`,
      [assets.map(({ id }) => id)],
    );
    const { signals } = await this.intelSource.load(rows.flatMap(({ cveIds }) => cveIds));
    const byAsset = groupBy(rows, ({ assetId }) => assetId);
    const hosts = assets.map((asset) => {
      const ids = distinct((byAsset.get(asset.id) ?? []).flatMap(({ cveIds }) => cveIds)).sort();
      return withSignals(
        asset,
        ids.flatMap((id) => signals.get(id) ?? []),
      );
    });
    return { total, hosts };
  }
}

function withSignals(asset: AssetView, signals: Signals[]): RiskHostView {
  const cves = signals
    .map((one) => ({ one, result: score(one, asset.context) }))
    .sort((a, b) => b.result.exact - a.result.exact)
    .map(({ one, result }): CveRisk => ({
      id: one.cveId ?? '',
      score: result.score,
      band: result.band,
      isKev: one.kev != null,
      epssScore: one.epss?.score ?? null,
      ransomwareSignal: one.ransomware === true,
      wormable: one.wormable ?? null,
    }));
  const worms = cves.map(({ wormable }) => wormable);
  return {
    ...asset,
    cveCount: cves.length,
    kevCount: cves.filter(({ isKev }) => isKev).length,
    maxEpss:
      maxBy(
        cves.flatMap(({ epssScore }) => epssScore ?? []),
        Number,
      ) ?? null,
    ransomwareSignal: cves.some(({ ransomwareSignal }) => ransomwareSignal),
    wormable: worms.includes(true) || (worms.includes(null) ? null : false),
    topCves: cves.slice(0, TOP_CVES),
  };
}
