import { groupBy } from '@trisage/collections';
import {
  type Asset,
  type AssetRef,
  AssetDirectory,
  type Finding,
  isPullRequest,
  knownDecisionOf,
  knownFindingOf,
  namesOf,
} from '@trisage/finding-model';
import type { EstateReader } from '@trisage/local/estate';
import type { AssetsAnswer, FindingsAnswer } from '@trisage/local/ranking';

/** What is stored about some assets, for a client that ranks their reports itself. */
export async function knownAssets(estate: EstateReader, refs: readonly AssetRef[]): Promise<AssetsAnswer> {
  const found = await storedAssets(estate, refs);
  const assetIds = found.map(({ asset }) => asset.id);
  // Fixed findings too: their decisions hold again if they return.
  const decided = await estate.findings.all({ assetIds, state: 'all', decided: true });
  const byAsset = groupBy(decided.filter(isScanned), ({ assetId }) => assetId);
  const assets = found.map(({ asset, index }) => {
    const decisions = (byAsset.get(asset.id) ?? []).flatMap((finding) => knownDecisionOf(finding) ?? []);
    return { index, owner: asset.owner, tags: asset.tags, context: asset.context, decisions };
  });
  return { assets, exceptions: await estate.rules.exceptions(), policies: await estate.rules.slaPolicies() };
}

/** Only those with a name that the client asks about, so that a pipeline's token cannot simply list them. */
export async function presentFindings(
  estate: EstateReader,
  refs: readonly AssetRef[],
  names: readonly string[],
): Promise<FindingsAnswer> {
  const found = await storedAssets(estate, refs);
  const assetIds = found.map(({ asset }) => asset.id);
  const asked = new Set(names);
  const present = await estate.findings.all({
    assetIds,
    state: ['open', 'accepted', 'dismissed'],
    informational: true,
    names,
  });
  // Otherwise a pull request that uploads its build would pass its own gate.
  const isMerged = ({ history }: Finding): boolean =>
    history.trails.some(({ gone, line }) => !gone && !isPullRequest(line));
  const byAsset = groupBy(present.filter(isScanned).filter(isMerged), ({ assetId }) => assetId);
  const assets = found.map(({ asset, index }) => {
    const all = (byAsset.get(asset.id) ?? []).map((finding) => ({
      id: finding.id,
      ...knownFindingOf(finding),
    }));
    return { index, findings: all.filter((one) => namesOf(one).some((name) => asked.has(name))) };
  });
  return { assets };
}

/** An import never joins a report's finding with one that was entered by hand, so a ranking must not either. */
function isScanned({ history }: Finding): boolean {
  return !history.manual;
}

/** Those that are known, each with its place in the question. */
async function storedAssets(
  estate: EstateReader,
  refs: readonly AssetRef[],
): Promise<{ asset: Asset; index: number }[]> {
  const directory = new AssetDirectory(await estate.assets.matching(refs));
  return refs.flatMap((ref, index) => {
    const asset = directory.find(ref);
    return asset ? [{ asset, index }] : [];
  });
}
