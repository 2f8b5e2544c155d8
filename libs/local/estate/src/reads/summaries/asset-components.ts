import { distinct } from '@trisage/collections';
import { lineNameOf } from '@trisage/finding-model';
import type { Sql } from '@trisage/server/platform';
import { assetsById } from '../../tables/assets.table';
import { listsByDigest, type StoredList } from '../../tables/components.table';
import type { SummaryFilter } from './summary-cache';

export interface AssetList extends Pick<StoredList, 'releases'> {
  line: string;
  /** The scanner that listed them, or `sbom`. */
  source: string;
  isMatched: boolean;
  listedAt: string;
  componentIds: Int32Array;
}

/** What an asset runs now. */
export interface AssetComponents {
  assetId: number;
  name: string;
  owner: string | null;
  lists: AssetList[];
}

export async function summariseComponents(sql: Sql, { assetIds }: SummaryFilter): Promise<AssetComponents[]> {
  const assets = [...(await assetsById(sql, assetIds)).values()];
  const digests = assets.flatMap(({ componentLists = [] }) => componentLists.map(({ digest }) => digest));
  const stored = await listsByDigest(sql, distinct(digests));
  return assets.flatMap(({ id, name, owner, componentLists = [] }) => {
    const lists = componentLists.map((list) => ({
      line: lineNameOf(list),
      source: list.tool ?? list.scanner,
      isMatched: list.section !== undefined,
      listedAt: list.listedAt,
      releases: stored.get(list.digest)?.releases ?? {},
      componentIds: Int32Array.from(stored.get(list.digest)?.componentIds ?? []),
    }));
    return lists.length > 0 ? { assetId: id, name, owner, lists } : [];
  });
}
