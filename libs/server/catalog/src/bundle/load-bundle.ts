import { groupBy } from '@trisage/collections';
import { addDays, cveIdOfKey } from '@trisage/cve-model';
import { FeedError, type FeedFile } from '@trisage/feeds';
import { ArchiveError, checkArchive, entriesOf, isArchive } from '@trisage/server/platform';
import { saveAdvisoryRecords } from '../advisories/advisory-records';
import { markLoaded } from '../advisories/ecosystem-table';
import { saveAdvisoryNames } from '../store/advisory-table';
import { readState } from '../store/catalog-state';
import { blockContent, factContent } from '../store/snapshot-writer';
import { linkActors, storeParts } from '../sync/load-knowledge';
import { storeRecords } from '../sync/load-records';
import { takeSnapshot } from '../sync/load-snapshots';
import type { SyncRun } from '../sync/sync-run';
import { BUNDLE, type BundledSnapshot, type BundleEntry, type BundleHead } from './bundle-format';

export function isBundle(file: FeedFile): Promise<boolean> {
  return isArchive(() => file.open(), BUNDLE.format);
}

/** Checks the whole file, then takes each feed in it by the usual rules: the newer version wins. */
export async function loadBundle(run: SyncRun, file: FeedFile): Promise<void> {
  if (run.options.asOf)
    throw new FeedError(file.name, 'a bundle holds only its own day, so --as-of cannot replay it');
  run.progress('Checking the bundle');
  const head = await checkArchive<BundleHead>(() => file.open(), BUNDLE, run.options.bundleKey).catch(
    (error: unknown) => {
      throw error instanceof ArchiveError ? new FeedError(file.name, error.message) : error;
    },
  );
  // The catalog's day never goes back, so a wrong clock there would stay for good here.
  if (head.day > addDays(run.day, 1))
    throw new FeedError(file.name, `it is dated ${head.day}, in the future. Check both machines' clocks`);
  // Scored for its maker's day, it gives its maker's scores.
  const { day: heldDay } = await readState(run.database);
  run.day = heldDay && heldDay > head.day ? heldDay : head.day;

  let areActorsLinked = false;
  for await (const entry of entriesOf<BundleEntry>(() => file.open())) {
    if ('snapshot' in entry) await loadSnapshot(run, file, entry.snapshot);
    else if ('part' in entry) {
      await run.attempt(entry.feed, () => storeParts(run, entry.feed, file.name, [entry.part]));
      run.outcome(entry.feed).succeeded = true;
    } else if ('advisories' in entry) {
      await run.database.transaction((transaction) => saveAdvisoryNames(transaction, entry.advisories));
      run.outcome('osv').succeeded = true;
      run.outcome('osv').recordsRead += entry.advisories.filter(
        ({ name, advisory }) => name === advisory.toUpperCase(),
      ).length;
    } else if (entry.exploitedList) await loadSnapshot(run, file, entry.exploitedList);
    else if (entry.advisoryRecords) {
      const { advisoryRecords } = entry;
      await run.database.transaction((transaction) => saveAdvisoryRecords(transaction, advisoryRecords));
      run.outcome('osv').succeeded = true;
    } else if (entry.ecosystems)
      for (const ecosystem of entry.ecosystems) await markLoaded(run.database, ecosystem);
    else {
      if (!areActorsLinked) await linkActors(run);
      areActorsLinked = true;
      for (const [feed, records] of groupBy(entry.records, ({ source }) => source))
        await storeRecords(run, feed, records);
    }
  }
  // An older bundle may come next.
  await run.advanceDay();
  if (head.kevConfirmedAt && run.outcome('kev').errors.length === 0) {
    await run.database.query(
      `INSERT INTO feed_status AS held (feed, attempted_at, confirmed_at) VALUES ('kev', $1, $1)
       ON CONFLICT (feed) DO UPDATE SET confirmed_at = greatest(held.confirmed_at, $1)`,
      [head.kevConfirmedAt],
    );
  }
}

async function loadSnapshot(
  run: SyncRun,
  file: FeedFile,
  { rows, ...snapshot }: BundledSnapshot,
): Promise<void> {
  const content =
    snapshot.feed === 'epss'
      ? blockContent(
          () => rows.map(([block, packed]) => ({ block, packed: Buffer.from(packed, 'base64') })),
          snapshot,
        )
      : factContent(rows.map(([key, fact]) => [cveIdOfKey(key), JSON.parse(fact)]));
  await run.attempt(snapshot.feed, () => takeSnapshot(run, file, { ...snapshot, ...content }));
}
