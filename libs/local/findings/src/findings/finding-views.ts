import { Injectable } from '@nestjs/common';
import { type Finding, type FindingView, viewOf } from '@trisage/finding-model';
import { Database } from '@trisage/server/platform';
import { IntelSource } from '../editing/intel-source';
import { assetsById } from '../store/assets.table';

/** Explains stored findings. Reasons quote the day's EPSS, so they are written when asked for, not stored. */
@Injectable()
export class FindingViews {
  constructor(
    private readonly database: Database,
    private readonly intelSource: IntelSource,
  ) {}

  async headlinesOf(findings: readonly Finding[]): Promise<(finding: Finding) => string | null> {
    const headlines = new Map((await this.of(findings)).map(({ id, headline }) => [id, headline]));
    return ({ id }) => headlines.get(id) ?? null;
  }

  async of(findings: readonly Finding[]): Promise<FindingView[]> {
    const assets = await assetsById(
      this.database,
      findings.map(({ assetId }) => assetId),
    );
    const intel = await this.intelSource.load(findings.flatMap(({ worstCve }) => worstCve ?? []));
    return findings.flatMap((finding) => {
      const asset = assets.get(finding.assetId);
      return asset ? [viewOf(finding, asset, intel)] : [];
    });
  }
}
