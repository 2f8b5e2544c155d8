import { Injectable } from '@nestjs/common';
import { groupBy } from '@trisage/collections';
import { type AssetClue, AssetDirectory, type Finding, knownDecisionOf } from '@trisage/finding-model';
import type { AssetsAnswer } from '@trisage/local/ranking';
import { Database } from '@trisage/server/platform';
import { assetsLike } from '../store/assets.table';
import { findingsWhere } from '../store/findings.table';
import { selectExceptions } from '../store/rules.table';

/** What is stored about some assets, for a client that ranks their reports itself. */
@Injectable()
export class KnownEstate {
  constructor(private readonly database: Database) {}

  async about(clues: readonly AssetClue[]): Promise<AssetsAnswer> {
    const { database } = this;
    const directory = new AssetDirectory(await assetsLike(database, clues));
    const found = clues.map((clue) => directory.find(clue));
    const decided: Finding[] = [];
    // Fixed findings too: their decisions hold again if they return.
    for await (const batch of findingsWhere(database, 'WHERE f.asset_id = ANY($1) AND f.decided', [
      found.flatMap((asset) => asset?.id ?? []),
    ])) {
      decided.push(...batch);
    }
    const byAsset = groupBy(decided, ({ assetId }) => assetId);
    const assets = found.flatMap((asset, index) => {
      if (!asset) return [];
      const decisions = (byAsset.get(asset.id) ?? []).flatMap((finding) => knownDecisionOf(finding) ?? []);
      return [{ index, owner: asset.owner, tags: asset.tags, context: asset.context, decisions }];
    });
    return { assets, exceptions: await selectExceptions(database) };
  }
}
