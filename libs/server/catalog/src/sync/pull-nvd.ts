import { downloadNvdFeed, FeedError, type NvdApi, type NvdPosition, nvdYears } from '@trisage/feeds';
import { storeRecords } from './load-records';
import type { Publishers } from './publishers';
import { pullDownload } from './pull-download';
import { readJsonMark, readMark, setMark } from './sync-marks';
import type { SyncRun } from './sync-run';

const COMPLETE_UNTIL = 'nvd.completeUntil';
/** How far the API has been followed while a year file is still missing. */
const FOLLOWED_UNTIL = 'nvd.followedUntil';
const FIRST_LOAD_STARTED = 'nvd.firstLoadStarted';
/** Year files are rebuilt once a day, and not all at once. */
const YEAR_FILE_LAG_MS = 2 * 86_400_000;
/** A year's file appears some time after its first day. */
const NEW_YEAR_GRACE_MS = 7 * 86_400_000;
/** Allows for the two clocks to differ. Reading a record twice is harmless. */
const OVERLAP_MS = 15 * 60_000;
/** One bad year must not hold up the others, but a host that is down need not be asked for them all. */
const MOST_FAILURES_IN_A_ROW = 3;
const BEFORE_ALL_CHANGES = '2002-01-01T00:00:00.000Z';

interface NvdPull {
  run: SyncRun;
  publishers: Publishers;
  /** Called after each file and each page, since the whole can take hours. */
  giveWay(): Promise<void>;
}

/** The year files that are not loaded yet, then the API from where the last sync left off. */
export async function pullNvd(pull: NvdPull): Promise<void> {
  const { run, publishers } = pull;
  const { nvdApi, urls } = publishers;
  if (!nvdApi && !urls.nvdFeeds) return;
  await run.attempt('nvd', async () => {
    let since = await readMark(run.database, COMPLETE_UNTIL);
    if (urls.nvdFeeds) {
      // With a mirror of the files and no API, the files are the only source of changes.
      const refresh = since !== null && !nvdApi;
      const filesUntil = await loadYears(pull, urls.nvdFeeds, refresh);
      if (filesUntil && (!since || refresh))
        await setMark(run.database, COMPLETE_UNTIL, (since = filesUntil));
      if (!since) return nvdApi ? followMeanwhile(pull, nvdApi) : undefined;
    }
    if (nvdApi) await catchUp(pull, nvdApi, COMPLETE_UNTIL, since ?? BEFORE_ALL_CHANGES);
  });
}

/** The time up to which the files are complete, or null if one of them failed. */
async function loadYears(pull: NvdPull, url: string, refresh: boolean): Promise<string | null> {
  const { run, publishers } = pull;
  const { database } = run;
  const now = publishers.clock.now();
  const startedAt = (!refresh && (await readMark(database, FIRST_LOAD_STARTED))) || now.toISOString();
  await setMark(database, FIRST_LOAD_STARTED, startedAt);

  let newestFileAt = 0;
  let complete = true;
  let failuresInARow = 0;
  // Recent years first: they hold what scanners report most.
  for (const year of nvdYears(now).sort((a, b) => b - a)) {
    let modifiedAt = refresh ? null : await readMark(database, markOfYear(year));
    try {
      modifiedAt ??= await loadYear(pull, url, year);
    } catch (error) {
      run.options.signal?.throwIfAborted();
      if (!(error instanceof FeedError)) throw error;
      if (error.status === 404 && now.getTime() < Date.UTC(year) + NEW_YEAR_GRACE_MS) continue;
      run.outcome('nvd').errors.push(error.message);
    }
    if (modifiedAt) newestFileAt = Math.max(newestFileAt, Date.parse(modifiedAt));
    complete &&= modifiedAt !== null;
    failuresInARow = modifiedAt ? 0 : failuresInARow + 1;
    if (failuresInARow === MOST_FAILURES_IN_A_ROW) break;
  }
  return complete
    ? new Date(Math.min(newestFileAt, Date.parse(startedAt)) - YEAR_FILE_LAG_MS).toISOString()
    : null;
}

function markOfYear(year: number): string {
  return `nvd.year.${year}`;
}

/** When the file was made, or null if it was not good. */
async function loadYear(
  { run, publishers, giveWay }: NvdPull,
  url: string,
  year: number,
): Promise<string | null> {
  const marked = await readMark(run.database, markOfYear(year));
  const file = await pullDownload(run, publishers, {
    feed: 'nvd',
    label: `NVD ${year}`,
    key: `${url} ${year}`,
    // Only a download tells when the file was made.
    fetch: (directory, { held, ...options }) =>
      downloadNvdFeed(url, String(year), directory, marked ? { ...options, held } : options),
  });
  if (file === 'unchanged') return marked;
  if (file) await setMark(run.database, markOfYear(year), file.modifiedAt);
  await giveWay();
  return file?.modifiedAt ?? null;
}

/** A year file that stays broken must not keep new CVEs out. */
async function followMeanwhile(pull: NvdPull, api: NvdApi): Promise<void> {
  const { database } = pull.run;
  const since =
    (await readMark(database, FOLLOWED_UNTIL)) ?? pull.publishers.clock.timestamp(-YEAR_FILE_LAG_MS);
  await setMark(database, FOLLOWED_UNTIL, since);
  await catchUp(pull, api, FOLLOWED_UNTIL, since);
}

async function catchUp(
  { run, publishers, giveWay }: NvdPull,
  api: NvdApi,
  mark: string,
  since: string,
): Promise<void> {
  const { database } = run;
  run.progress(`NVD: asking for the changes since ${since.slice(0, 10)}`);
  // A saved page holds only for as long as the mark has the value that it had then.
  const pageMark = `${mark}.page`;
  const saved = await readJsonMark<{ since: string; next: NvdPosition }>(database, pageMark);
  const from = new Date(Date.parse(since) - OVERLAP_MS);
  const resumeAt = saved?.since === since ? saved.next : undefined;
  const pages = api.changesSince(from, publishers.clock.now(), run.onSkipFor('nvd'), resumeAt);
  for await (const { records, completeUntil, next } of pages) {
    await storeRecords(run, 'nvd', records);
    if (completeUntil) await setMark(database, mark, (since = completeUntil.toISOString()));
    await setMark(database, pageMark, JSON.stringify(next && { since, next }));
    await giveWay();
  }
}
