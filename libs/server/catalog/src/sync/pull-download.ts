import {
  download,
  type DownloadedFile,
  type DownloadOptions,
  FeedError,
  type FeedId,
  type FileVersion,
} from '@trisage/feeds';
import { hash } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { fingerprinted, isKnownFile, type PrintedFile } from './known-files';
import { loadFeedFiles } from './load-files';
import type { Publishers } from './publishers';
import { readJsonMark, setMark } from './sync-marks';
import { FEED_NAMES } from './sync-report';
import type { SyncRun } from './sync-run';

interface Source<File> {
  feed: FeedId;
  label: string;
  /** Tells this file from all others. Only its hash is stored, since a URL can hold a secret. */
  key: string;
  fetch(directory: string, options: DownloadOptions): Promise<File>;
}

type LastDownload = FileVersion & { fingerprint: string };

export async function pullUrl(
  run: SyncRun,
  publishers: Publishers,
  feed: FeedId,
  url: string,
): Promise<void> {
  await pullDownload(run, publishers, {
    feed,
    label: FEED_NAMES[feed],
    key: url,
    fetch: (directory, options) => download(url, directory, options),
  });
}

/** Downloads one file unless it is the one loaded last, loads it and deletes it. Null if it was not good. */
export async function pullDownload<File extends DownloadedFile>(
  run: SyncRun,
  publishers: Publishers,
  { feed, label, key, fetch }: Source<File>,
): Promise<File | 'unchanged' | null> {
  const { database } = run;
  const mark = `download.${hash('sha256', key)}`;
  const last = await readJsonMark<LastDownload>(database, mark);
  // A file that was refused, or whose data has since been replaced, must be read again.
  const held = last && (await isKnownFile(database, last.fingerprint)) ? last : undefined;

  run.progress(`${label}: downloading`);
  const file = await fetch(publishers.downloadDir, {
    ...downloadOptions(run, publishers, label),
    held,
  }).catch((error: unknown) => {
    if (held && error instanceof FeedError && error.status === 304) return null;
    throw error;
  });
  if (!file) {
    run.outcome(feed).succeeded = true;
    return 'unchanged';
  }
  try {
    const printed = await fingerprinted(file);
    const version: LastDownload | null = file.version && {
      ...file.version,
      fingerprint: printed.fingerprint,
    };
    await setMark(database, mark, JSON.stringify(version));
    return (await loadUnlessKnown(run, feed, printed)) ? file : null;
  } finally {
    await rm(file.path, { force: true });
  }
}

export function downloadOptions(
  { options }: SyncRun,
  publishers: Publishers,
  label: string,
): DownloadOptions {
  const megabytes = (bytes: number): string => (bytes / 1e6).toFixed(1);
  return {
    ...publishers.network(options.signal),
    onProgress: (bytes, total) =>
      options.onProgress?.(
        `${label}: ${megabytes(bytes)}${total ? ` of ${megabytes(total)}` : ''} MB downloaded`,
      ),
  };
}

/** Says whether the file was good. */
export async function loadUnlessKnown(run: SyncRun, feed: FeedId, printed: PrintedFile): Promise<boolean> {
  const isKnown = await isKnownFile(run.database, printed.fingerprint);
  if (isKnown) run.outcome(feed).succeeded = true;
  return isKnown || loadFeedFiles(run, feed, [printed]);
}
