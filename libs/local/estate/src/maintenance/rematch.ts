import { Matcher } from '@trisage/advisory-matching';
import { distinct, inBatches } from '@trisage/collections';
import {
  type Asset,
  type AssetScan,
  type CurrentList,
  ListMatcher,
  resolvedFlaws,
} from '@trisage/finding-model';
import { SYSTEM } from '@trisage/local/identity';
import type { Component } from '@trisage/scanner-parsers';
import type { Advisories } from '@trisage/server/catalog';
import type { Platform } from '@trisage/server/platform';
import { assetsById } from '../tables/assets.table';
import {
  addDueAssets,
  componentsById,
  listsByDigest,
  readMatching,
  removeDueAssets,
  saveMatchDigests,
  selectComponents,
} from '../tables/components.table';
import { saveFlaws } from '../tables/observations.table';
import type { Edit } from '../writes/edit';
import type { Editor } from '../writes/editor';
import { ScanRecorder } from '../writes/scan-recorder';

const PACKAGES_PER_STEP = 200;
const ASSETS_PER_CHANGE = 25;
/** The matcher and the components are kept for this many changes, which bounds the memory that they take. */
const CHANGES_PER_MATCHER = 20;
const TASK = 'Matching components with advisories';

/** Matches the stored lists again, but only those with a component whose findings the advisories have changed. */
export async function rematch(
  { database, stopping }: Platform,
  editor: Editor,
  advisories: Advisories,
): Promise<void> {
  // Each change waits for the open imports, which may have matched their lists with the earlier advisories.
  if ((await readMatching(database)).position !== (await advisories.position()))
    await editor.edit(SYSTEM, findDueAssets);
  let pass: Pass | undefined;
  for (let done = 0; (await readMatching(database)).dueAssets.length > 0; done++) {
    stopping.throwIfAborted();
    const current = (pass = pass && done % CHANGES_PER_MATCHER > 0 ? pass : new Pass(advisories));
    await editor.edit(SYSTEM, (edit) => current.matchDueAssets(edit));
  }
}

async function findDueAssets({ sql, change, read, packageAdvisories: advisories }: Edit): Promise<void> {
  const position = await advisories.position();
  const packages = await advisories.packagesChangedAfter((await readMatching(sql)).position);
  const changed = new Map<number, string>();
  for (const some of inBatches(packages, PACKAGES_PER_STEP)) {
    const stored = await selectComponents(sql, 'WHERE package = ANY($1) AND match_digest IS NOT NULL', [
      some,
    ]);
    const matches = await new ListMatcher(new Matcher(advisories)).matchComponents(
      stored.map(({ component }) => component),
    );
    stored.forEach(({ id, matchDigest }, at) => {
      const digest = matches[at]?.digest ?? '';
      if (digest !== matchDigest) changed.set(id, digest);
    });
    await change.shareTurn({ task: TASK, unit: 'assets', done: 0, total: 0 });
  }
  const assetIds = changed.size > 0 ? await read.components.matchedAssetsWith([...changed.keys()]) : [];
  await change.stage(async (transaction) => {
    await saveMatchDigests(transaction, changed);
    await addDueAssets(transaction, assetIds, position);
  });
}

class Pass {
  private readonly matcher: ListMatcher;
  private readonly components = new Map<number, Component>();

  constructor(advisories: Advisories) {
    this.matcher = new ListMatcher(new Matcher(advisories));
  }

  async matchDueAssets(edit: Edit): Promise<void> {
    const { sql, change } = edit;
    const ids = (await readMatching(sql)).dueAssets.slice(0, ASSETS_PER_CHANGE);
    const scans: AssetScan[] = [];
    for (const asset of (await assetsById(sql, ids)).values()) {
      const [first, ...further] = await this.scansOf(edit, asset);
      if (first) scans.push({ ...first, further });
      await change.shareTurn({ task: TASK, unit: 'assets', done: scans.length, total: ids.length });
    }
    const shown = new Set(
      scans
        .flatMap((scan) => [scan, ...(scan.further ?? [])])
        .flatMap(({ sightings }) => sightings().map(({ flawDigest }) => flawDigest)),
    );
    const texts = new Map([...this.matcher.flaws.byDigest].filter(([digest]) => shown.has(digest)));
    await saveFlaws(sql, change, [...texts.values()]);
    const flaws = await resolvedFlaws({ flaws: texts }, edit.advisories);
    const mayClose = ({ asset, scan }: Pick<AssetScan, 'asset' | 'scan'>): boolean =>
      asset.componentLists?.find(({ importId }) => importId === scan.rematchOf)?.mayClose ?? false;
    await new ScanRecorder(edit, {
      importId: null,
      isPreview: false,
      flaws,
      newAssetIds: new Set(),
      mayClose,
    }).record(scans, {
      task: TASK,
    });
    // With nothing to write there is no commit.
    if (scans.length === 0) await removeDueAssets(sql, ids);
    else change.withCommit((transaction) => removeDueAssets(transaction, ids));
  }

  private async scansOf({ sql, now }: Edit, asset: Asset): Promise<AssetScan[]> {
    const matched: CurrentList[] = asset.componentLists?.filter(({ section }) => section) ?? [];
    const lists = await listsByDigest(
      sql,
      matched.map(({ digest }) => digest),
    );
    const unread = distinct([...lists.values()].flatMap(({ componentIds }) => componentIds)).filter(
      (id) => !this.components.has(id),
    );
    for (const [id, component] of await componentsById(sql, unread)) this.components.set(id, component);
    const scans: AssetScan[] = [];
    for (const held of matched) {
      const { componentIds = [], skipped = [] } = lists.get(held.digest) ?? {};
      const components = componentIds.flatMap((id) => this.components.get(id) ?? []);
      scans.push(await this.matcher.rematch(asset, held, { components, skipped }, now));
    }
    return scans;
  }
}
