import { download, FeedError } from '@trisage/feeds';
import { createHash } from 'node:crypto';
import { rm } from 'node:fs/promises';
import type { Publishers } from '../sync/publishers';
import { readMark, setMark } from '../sync/sync-marks';
import type { SyncRun } from '../sync/sync-run';
import { loadBundle } from './load-bundle';

const LAST_BUNDLE = 'intel.bundle';

const HINTS: Readonly<Record<number, string>> = {
  401: 'Check TRISAGE_INTEL_KEY',
  402: 'The key needs the Pro tier or a higher one',
  404: 'It has no bundle yet, or TRISAGE_INTEL_URL is not an intel-api',
};

/** Syncs from another Trisage's intel-api, unless its bundle is the one taken last. */
export async function pullBundle(
  run: SyncRun,
  publishers: Publishers,
  { url, key }: { url: string; key: string },
): Promise<void> {
  run.progress('Downloading the bundle');
  const held = await readMark(run.database, LAST_BUNDLE);
  const file = await download(`${url}/v1/bundle`, publishers.downloadDir, {
    ...publishers.network(run.options.signal),
    secretHeaders: { authorization: `Bearer ${key}`, ...(held && { 'if-none-match': `"${held}"` }) },
  }).catch((error: unknown) => {
    if (!(error instanceof FeedError)) throw error;
    if (error.status === 304) return null;
    const hint = HINTS[error.status ?? 0];
    throw hint ? new FeedError(error.source, `${error.reason}. ${hint}`) : error;
  });
  if (!file) return;
  try {
    await loadBundle(run, file);
    const digest = createHash('sha256');
    for await (const chunk of file.open()) digest.update(chunk);
    if ([...run.outcomes.values()].every(({ errors }) => errors.length === 0))
      await setMark(run.database, LAST_BUNDLE, digest.digest('hex'));
  } finally {
    await rm(file.path, { force: true });
  }
}
