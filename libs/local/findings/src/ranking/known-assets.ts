import { groupBy } from '@trisage/collections';
import {
  type AssetRef,
  AssetDirectory,
  knownDecisionOf,
  knownFindingOf,
  namesOf,
} from '@trisage/finding-model';
import type { EstateReader } from '@trisage/local/estate';
import type { AssetsAnswer, FindingsAnswer } from '@trisage/local/ranking';

/** What is stored about some assets, for a client that ranks their reports itself. */
export async function knownAssets(estate: EstateReader, refs: readonly AssetRef[]): Promise<AssetsAnswer> {
  const directory = new AssetDirectory(await estate.assets.matching(refs));
  const found = refs.map((ref) => directory.find(ref));
  const assetIds = found.flatMap((asset) => asset?.id ?? []);
  // Fixed findings too: their decisions hold again if they return.
  const decided = await estate.findings.all({ assetIds, state: 'all', decided: true });
  const byAsset = groupBy(decided, ({ assetId }) => assetId);
  const assets = found.flatMap((asset, index) => {
    if (!asset) return [];
    const decisions = (byAsset.get(asset.id) ?? []).flatMap((finding) => knownDecisionOf(finding) ?? []);
    return [{ index, owner: asset.owner, tags: asset.tags, context: asset.context, decisions }];
  });
  return { assets, exceptions: await estate.rules.exceptions(), policies: await estate.rules.slaPolicies() };
}

/** Only those with a name that the client asks about, so that a pipeline's token cannot simply list them. */
export async function presentFindings(
  estate: EstateReader,
  refs: readonly AssetRef[],
  names: readonly string[],
): Promise<FindingsAnswer> {
  const directory = new AssetDirectory(await estate.assets.matching(refs));
  const found = refs.map((ref) => directory.find(ref));
  const assetIds = found.flatMap((asset) => asset?.id ?? []);
  const asked = new Set(names);
  const present = await estate.findings.all({
    assetIds,
    state: ['open', 'accepted', 'dismissed'],
    informational: true,
  });
  const byAsset = groupBy(present, ({ assetId }) => assetId);
  const assets = found.flatMap((asset, index) => {
    if (!asset) return [];
    const all = (byAsset.get(asset.id) ?? []).map((finding) => ({
      id: finding.id,
      ...knownFindingOf(finding),
    }));
    return [{ index, findings: all.filter((one) => namesOf(one).some((name) => asked.has(name))) }];
  });
  return { assets };
}
