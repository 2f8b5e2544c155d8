import { Injectable } from '@nestjs/common';
import { compareText, distinct, groupBy } from '@trisage/collections';
import { AssetPaths, type AssetPathsView } from '@trisage/local/assets';
import type { AssetView } from '@trisage/local/estate';
import type { Caller } from '@trisage/local/identity';
import { Actors } from '@trisage/server/catalog';
import type { ReportData } from './report-data';

const MOST_EXAMINED = 200;

export interface ActorExposure {
  name: string;
  ransomware: boolean;
  cveIds: string[];
  assets: AssetView[];
  sources: string[];
}

export interface AttackPaths {
  /** The assets with an open CVE and a second open finding, and how many of them were examined. */
  candidates: number;
  examined: number;
  unassessedCves: number;
  /** Riskiest first. */
  exposed: (AssetPathsView & { on: AssetView })[];
}

@Injectable()
export class ThreatReader {
  constructor(
    private readonly assetPaths: AssetPaths,
    private readonly knownActors: Actors,
  ) {}

  async paths(caller: Caller, { assets, open }: ReportData): Promise<AttackPaths> {
    const withCves = new Set(open.filter(({ cveIds }) => cveIds.length > 0).map(({ assetId }) => assetId));
    const candidates = assets.filter(({ id, openFindings }) => withCves.has(id) && openFindings > 1);
    const examined = [];
    for (const on of candidates.slice(0, MOST_EXAMINED))
      examined.push({ ...(await this.assetPaths.of(caller, on.id)), on });
    return {
      candidates: candidates.length,
      examined: examined.length,
      unassessedCves: examined.reduce((sum, { unassessedCves }) => sum + unassessedCves, 0),
      exposed: examined.filter(({ total }) => total > 0),
    };
  }

  /** Documented use only. Those who use the most of the open CVEs come first. */
  async actors({ assets, open }: ReportData): Promise<ActorExposure[]> {
    const { documented } = await this.knownActors.intel();
    const uses = open.flatMap(({ assetId, cveIds }) =>
      cveIds.flatMap((cveId) => (documented.get(cveId) ?? []).map((match) => ({ assetId, cveId, match }))),
    );
    return [...groupBy(uses, ({ match }) => match.actorId).values()]
      .map((own) => {
        const assetIds = new Set(own.map(({ assetId }) => assetId));
        return {
          name: own[0]?.match.actorName ?? '',
          ransomware: own.some(({ match }) => match.ransomware),
          cveIds: distinct(own.map(({ cveId }) => cveId)),
          assets: assets.filter(({ id }) => assetIds.has(id)),
          sources: distinct(own.flatMap(({ match }) => match.sources)),
        };
      })
      .sort(
        (a, b) =>
          b.cveIds.length - a.cveIds.length ||
          b.assets.length - a.assets.length ||
          compareText(a.name, b.name),
      );
  }
}
