import { Injectable } from '@nestjs/common';
import { groupBy, maxBy } from '@trisage/collections';
import { type AssetView, Estate } from '@trisage/local/estate';
import type { Caller } from '@trisage/local/identity';
import type { Page } from '@trisage/server/http';
import { type Band, score, type Signals } from '@trisage/tris-scoring';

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
  constructor(private readonly estate: Estate) {}

  async ofImport(
    caller: Caller,
    importId: number,
    page: Page,
  ): Promise<{ total: number; hosts: RiskHostView[] }> {
    const estate = this.estate.read(caller.scope);
    await estate.imports.get(importId);
    const { total, assets } = await estate.assets.page({ ...page, importId, state: 'all' });
    const open = await estate.cves.openOn(assets.map(({ id }) => id));
    const { signals } = await this.estate.intel.load(open.map(({ cveId }) => cveId));
    const byAsset = groupBy(open, ({ assetId }) => assetId);
    const hosts = assets.map((asset) => {
      const ids = (byAsset.get(asset.id) ?? []).map(({ cveId }) => cveId).sort();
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
