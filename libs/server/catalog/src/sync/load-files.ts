import { groupBy } from '@trisage/collections';
import {
  type FeedId,
  identifyFeed,
  KNOWLEDGE_FEEDS,
  type KnowledgeFeed,
  listFeedFiles,
} from '@trisage/feeds';
import { isBundle, loadBundle } from '../bundle/load-bundle';
import { fingerprinted, type PrintedFile, readKnownFiles } from './known-files';
import { loadAdvisoryFiles } from './load-advisories';
import { linkActors, loadKnowledgeFiles } from './load-knowledge';
import { loadRecordFiles } from './load-records';
import { loadSnapshotFiles } from './load-snapshots';
import { SYNC_ORDER } from './sync-report';
import type { SyncRun } from './sync-run';

/** Syncs from a file or a folder. */
export async function loadPath(run: SyncRun, path: string): Promise<void> {
  const files = await run.attempt(null, () => listFeedFiles(path));
  if (!files) return;
  const today = run.day;
  const known = await readKnownFiles(run.database);
  const unread: (PrintedFile & { feed: FeedId })[] = [];
  for (const [index, file] of files.entries()) {
    run.progress(`Looking at file ${index + 1} of ${files.length}`);
    await run.attempt(null, async () => {
      if (files.length === 1 && (await isBundle(file))) return loadBundle(run, file);
      const printed = await fingerprinted(file);
      const knownAs = known.get(printed.fingerprint);
      const feed = knownAs ?? (await identifyFeed(file));
      if (knownAs) run.outcome(knownAs).succeeded = true;
      else if (feed) unread.push({ ...printed, feed });
      else if (await isBundle(file)) await loadBundle(run, file);
      else run.skipped.push({ file: file.name, reason: 'it is not a feed that Trisage reads' });
    });
  }
  if (unread.length + run.outcomes.size + run.errors.length === 0) {
    run.errors.push(`${path}: no feed that Trisage reads was found there`);
  }

  // A bundle brings its own day, which must not hold back the files beside it.
  if (unread.length > 0 && today > run.day) run.day = today;
  const byFeed = groupBy(unread, ({ feed }) => feed);
  for (const feed of SYNC_ORDER) {
    const ofFeed = byFeed.get(feed);
    if (ofFeed) await loadFeedFiles(run, feed, ofFeed);
  }
}

/** Says whether every file was good. */
export async function loadFeedFiles(
  run: SyncRun,
  feed: FeedId,
  files: readonly PrintedFile[],
): Promise<boolean> {
  if (feed === 'osv') return loadAdvisoryFiles(run, files);
  if (isKnowledgeFeed(feed)) return loadKnowledgeFiles(run, feed, files);
  if (feed !== 'nvd' && feed !== 'cve5') return loadSnapshotFiles(run, feed, files);
  await linkActors(run);
  return loadRecordFiles(run, feed, files);
}

function isKnowledgeFeed(feed: FeedId): feed is KnowledgeFeed {
  return (KNOWLEDGE_FEEDS as readonly FeedId[]).includes(feed);
}
