import type { AssetView, EstateReader } from '@trisage/local/estate';

const FIXES_TOLD = 10;
const FINDINGS_TOLD = 10;
const ASSETS_TOLD = 5;
const NAMES_TOLD = 5;

/** What a model is told about the fix plan. */
export async function fixPlanFacts(estate: EstateReader): Promise<object> {
  const { total, withoutFix, fixes } = await estate.fixes.page({ limit: FIXES_TOLD });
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

/** What a model is told about the assets that one of these lower-case words names. */
export async function namedAssetFacts(estate: EstateReader, words: readonly string[]): Promise<object[]> {
  const named = await estate.assets.named(words, ASSETS_TOLD);
  return Promise.all(named.map(({ id }) => withFindings(estate, id)));
}

async function withFindings(estate: EstateReader, id: number): Promise<object> {
  const { findings } = await estate.findings.page({ assetIds: [id], limit: FINDINGS_TOLD });
  return {
    ...assetFactsOf(await estate.assets.one(id)),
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

export function assetFactsOf({ name, addresses, os, owner, context, riskScore, bands }: AssetView): object {
  return { name, addresses, os, owner, context, riskScore, openFindingsByBand: bands };
}
