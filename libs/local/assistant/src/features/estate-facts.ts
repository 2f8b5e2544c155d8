import { Injectable } from '@nestjs/common';
import { AssetList, type AssetView, FindingList, FixList } from '@trisage/local/findings';
import { Database } from '@trisage/server/platform';

const FIXES_TOLD = 10;
const FINDINGS_TOLD = 10;
const ASSETS_TOLD = 5;
const NAMES_TOLD = 5;

/** What a model is told about the user's own assets. */
@Injectable()
export class EstateFacts {
  constructor(
    private readonly database: Database,
    private readonly assets: AssetList,
    private readonly findings: FindingList,
    private readonly fixes: FixList,
  ) {}

  async fixPlan(): Promise<object> {
    const { total, withoutFix, fixes } = await this.fixes.page({ limit: FIXES_TOLD });
    return {
      actionCount: total,
      openFindingsWithNoKnownFix: withoutFix,
      actions: fixes.map(({ action, band, why, dueAt, findings, worstCve, cveIds, assets, owners }) => ({
        action,
        band,
        why,
        due: dueAt?.slice(0, 10) ?? null,
        findingsClosed: findings,
        worstCve,
        cveIds: cveIds.slice(0, NAMES_TOLD),
        assetCount: assets.length,
        assets: assets.slice(0, NAMES_TOLD),
        owners,
      })),
    };
  }

  /** The assets that have one of these lower-case words as a name, an address or a host's short name. */
  async assetsNamed(words: readonly string[]): Promise<object[]> {
    const named = await this.database.query<{ id: number }>(
      `SELECT id FROM asset
       WHERE NOT retired AND (match_keys && $1 OR (name ~* '^[a-z]' AND split_part(lower(name), '.', 1) = ANY($1)))
       ORDER BY match_keys && $1 DESC, name LIMIT ${ASSETS_TOLD}`,
      [words],
    );
    return Promise.all(named.map(({ id }) => this.withFindings(id)));
  }

  private async withFindings(id: number): Promise<object> {
    const { findings } = await this.findings.page({ asset: String(id), limit: FINDINGS_TOLD });
    return {
      ...assetFactsOf(await this.assets.one(id)),
      worstFindings: findings.map(({ title, cveIds, band, headline, installedVersion, fix, dueAt }) => ({
        title,
        cveIds: cveIds.slice(0, NAMES_TOLD),
        band,
        why: headline,
        installedVersion,
        fix,
        due: dueAt?.slice(0, 10) ?? null,
      })),
    };
  }
}

export function assetFactsOf({ name, addresses, os, owner, context, riskScore, bands }: AssetView): object {
  return { name, addresses, os, owner, context, riskScore, openFindingsByBand: bands };
}
