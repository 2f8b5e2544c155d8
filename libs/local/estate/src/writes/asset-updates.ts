import { isDeepStrictEqual } from 'node:util';
import { inBatches } from '@trisage/collections';
import type { Asset } from '@trisage/finding-model';
import { inSteps } from '../ledger/in-steps';
import { assetsById } from '../tables/assets.table';
import { ASSETS_PER_STEP, type Edit } from './edit';

export interface UpdatedAsset {
  before: Asset;
  after: Asset;
}

/** Changes the settings of any number of assets, and lets edits in between. Returns those that changed. */
export async function updateAssets(
  edit: Edit,
  task: string,
  ids: readonly number[],
  update: (asset: Asset) => Asset,
): Promise<UpdatedAsset[]> {
  const steps = await inSteps(edit.change, {
    task,
    batches: [...inBatches(ids, ASSETS_PER_STEP)],
    assetIdOf: (id) => id,
    read: (some) => assetsById(edit.sql, some),
    async work(assets) {
      const changed = [...assets.values()]
        .map((before) => ({ before, after: update(before) }))
        .filter(({ before, after }) => !isDeepStrictEqual(before, after));
      await edit.saveAssets(changed.map(({ after }) => after));
      return changed;
    },
  });
  return steps.flat();
}
