import { downloadNvdFeed, FeedError, type NvdApi, nvdYears } from '@trisage/feeds';
import { storeRecords } from './load-records';
import type { Publishers } from './publishers';
import { pullDownload } from './pull-download';
import { readMark, setMark } from './sync-marks';
import type { SyncRun } from './sync-run';

const COMPLETE_UNTIL = 'nvd.completeUntil';
/** How far the API has been followed while a year file is still missing. */
const FOLLOWED_UNTIL = 'nvd.followedUntil';
const FIRST_LOAD_STARTED = 'nvd.firstLoadStarted';
/** Year files are rebuilt once a day, and not all at once. */
const YEAR_FILE_LAG_MS = 2 * 86_400_000;
/** Allows for the two clocks to differ. Reading a record twice is harmless. */
const OVERLAP_MS = 15 * 60_000;
/** One bad year must not hold up the others, but a host that is down need not be asked for them all. */
const MOST_FAILURES_IN_A_ROW = 3;
const BEFORE_ALL_CHANGES = '2002-01-01T00:00:00.000Z';

/** Year files for the first load, then the API from where the last sync left off. */
export async function pullNvd(run: SyncRun, publishers: Publishers): Promise<void> {
  const { nvdApi, urls } = publishers;
  if (!nvdApi && !urls.nvdFeeds) return;
  await run.attempt('nvd', async () => {
    let since = await readMark(run.database, COMPLETE_UNTIL);
    // With a mirror of the files and no API, the files are the only source of changes.
    if (urls.nvdFeeds && (!since || !nvdApi)) {
      since = await loadYears(run, publishers, urls.nvdFeeds, since === null);
      if (!since) return nvdApi ? followMeanwhile(run, nvdApi, publishers.clock.now()) : undefined;
      await setMark(run.database, COMPLETE_UNTIL, since);
    }
    if (nvdApi)
      await catchUp(run, nvdApi, COMPLETE_UNTIL, since ?? BEFORE_ALL_CHANGES, publishers.clock.now());
  });
}

/** The time up to which the files are complete, or null if one of them failed. */
async function loadYears(
  run: SyncRun,
  publishers: Publishers,
  url: string,
  resume: boolean,
): Promise<string | null> {
  const { database } = run;
  const now = publishers.clock.now();
  const startedAt = (resume && (await readMark(database, FIRST_LOAD_STARTED))) || now.toISOString();
  await setMark(database, FIRST_LOAD_STARTED, startedAt);

  let newestFileAt = 0;
  let complete = true;
  let failuresInARow = 0;
  // Recent years first: they hold what scanners report most.
  for (const year of nvdYears(now).sort((a, b) => b - a)) {
    const mark = `nvd.year.${year}`;
    let modifiedAt = resume ? await readMark(database, mark) : null;
    try {
      modifiedAt ??= await loadYear(run, publishers, url, year);
    } catch (error) {
      run.options.signal?.throwIfAborted();
      if (!(error instanceof FeedError)) throw error;
      // A year's file appears some time after its first day.
      if (error.status === 404 && year === now.getUTCFullYear()) continue;
      run.outcome('nvd').errors.push(error.message);
    }
    if (modifiedAt) {
      await setMark(database, mark, modifiedAt);
      newestFileAt = Math.max(newestFileAt, Date.parse(modifiedAt));
    }
    complete &&= modifiedAt !== null;
    failuresInARow = modifiedAt ? 0 : failuresInARow + 1;
    if (failuresInARow === MOST_FAILURES_IN_A_ROW) break;
  }
  return complete
    ? new Date(Math.min(newestFileAt, Date.parse(startedAt)) - YEAR_FILE_LAG_MS).toISOString()
    : null;
}

async function loadYear(
  run: SyncRun,
  publishers: Publishers,
  url: string,
  year: number,
): Promise<string | null> {
  const file = await pullDownload(run, publishers, 'nvd', `NVD ${year}`, (directory, options) =>
    downloadNvdFeed(url, String(year), directory, options),
  );
  return file?.modifiedAt ?? null;
}

/** A year file that stays broken must not keep new CVEs out. */
async function followMeanwhile(run: SyncRun, api: NvdApi, now: Date): Promise<void> {
  const since =
    (await readMark(run.database, FOLLOWED_UNTIL)) ??
    new Date(now.getTime() - YEAR_FILE_LAG_MS).toISOString();
  await catchUp(run, api, FOLLOWED_UNTIL, since, now);
}

async function catchUp(run: SyncRun, api: NvdApi, mark: string, since: string, now: Date): Promise<void> {
  run.progress(`NVD: asking for the changes since ${since.slice(0, 10)}`);
  const from = new Date(Date.parse(since) - OVERLAP_MS);
  for await (const { records, completeUntil } of api.changesSince(from, now, run.onSkipFor('nvd'))) {
    await storeRecords(run, 'nvd', records);
    if (completeUntil) await setMark(run.database, mark, completeUntil.toISOString());
  }
}
