import type { Asset } from '@trisage/finding-model';
import { beyondScope, type Caller, isInScope } from '@trisage/local/identity';
import { invalid, notFound, Refusal } from '@trisage/server/platform';
import type { Edit } from '../writes/edit';
import type { EstateEdit } from '../writes/estate-edit';

/** What a team may do of all that a change can. Each operation is listed, so that a new one must be judged. */
export function teamEditOf(whole: EstateEdit, { caller }: Edit): EstateEdit {
  const { now, read, audit, alsoCommit, circumstancesOf } = whole;
  const refuse = (action: string) => (): never => {
    throw beyondScope(action);
  };
  const assertOwn = async (ids: readonly number[]): Promise<void> => {
    const held = await read.assets.byIds(ids);
    const foreign = ids.find((id) => !held.has(id));
    if (foreign !== undefined) throw notFound(`There is no asset ${foreign}.`);
  };
  return {
    now,
    read,
    audit,
    alsoCommit,
    circumstancesOf,
    async write(revisions, options) {
      await assertOwn(revisions.map(({ asset }) => asset.id));
      return whole.write(revisions, options);
    },
    async saveAssets(assets) {
      await assertOwn(assets.map(({ id }) => id));
      if (assets.some(({ owner }) => !isInScope(caller.scope, owner)))
        throw invalid('owner', 'owner must be one of your teams.');
      return whole.saveAssets(assets);
    },
    confirmImport: async (id) => whole.confirmImport((await read.imports.get(id)).id),
    newAsset: refuse('An inventory'),
    updateAssets: refuse('An inventory'),
    recordInventory: refuse('An inventory'),
    undoInventory: refuse('An inventory'),
    retireAsset: refuse('Retiring an asset'),
    mergeAssets: refuse('Merging assets'),
    setOwnerRules: refuse('An owner rule'),
    setSlaPolicies: refuse('An SLA policy'),
    addException: refuse('An exception across a tag'),
    endException: refuse('An exception across a tag'),
  };
}

/** A new asset in a team's upload is that team's, unless an owner rule gives it to someone. */
export function withTeamAsOwner({ scope }: Caller, asset: Asset): Asset {
  return scope === 'everything' ? asset : { ...asset, owner: asset.owner ?? scope.teams[0] ?? null };
}

/** It names none of them, since a report may know a host only by its address. */
export function assertOwnAssets({ scope }: Caller, assets: readonly Asset[]): void {
  const foreign = assets.filter(({ owner }) => !isInScope(scope, owner)).length;
  if (foreign > 0)
    throw new Refusal(
      'forbidden',
      `The report covers assets that are not your teams': ${foreign}. Nothing was stored.`,
      'file',
    );
}
