import type { FeedFile, FeedId, NetworkOptions } from '@trisage/feeds';
import { rm } from 'node:fs/promises';
import { fingerprinted, readKnownFiles } from './known-files';
import { loadFeedFiles } from './load-files';
import type { Publishers } from './publishers';
import type { SyncRun } from './sync-run';

type DownloadOptions = NetworkOptions & { onProgress(bytes: number, total: number | null): void };

/** Downloads one file, loads it and deletes it. Null if it was not good. */
export async function pullDownload<File extends FeedFile & { path: string }>(
  run: SyncRun,
  publishers: Publishers,
  feed: FeedId,
  label: string,
  fetchFile: (directory: string, options: DownloadOptions) => Promise<File>,
): Promise<File | null> {
  const megabytes = (bytes: number): string => (bytes / 1e6).toFixed(1);
  run.progress(`${label}: downloading`);
  const file = await fetchFile(publishers.downloadDir, {
    ...publishers.network(run.options.signal),
    onProgress: (bytes, total) =>
      run.options.onProgress?.(
        `${label}: ${megabytes(bytes)}${total ? ` of ${megabytes(total)}` : ''} MB downloaded`,
      ),
  });
  try {
    return (await loadUnlessKnown(run, feed, file)) ? file : null;
  } finally {
    await rm(file.path, { force: true });
  }
}

/** Says whether the file was good. */
export async function loadUnlessKnown(run: SyncRun, feed: FeedId, file: FeedFile): Promise<boolean> {
  const printed = await fingerprinted(file);
  const isKnown = (await readKnownFiles(run.database)).has(printed.fingerprint);
  if (isKnown) run.outcome(feed).succeeded = true;
  return isKnown || loadFeedFiles(run, feed, [printed]);
}
