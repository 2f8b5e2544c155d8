import { rm } from 'node:fs/promises';
import { inBatches, latestOf } from '@trisage/collections';
import { download, FeedError, type FeedFile, namesFile, OsvExport } from '@trisage/feeds';
import { readHeld } from '../advisories/advisory-records';
import {
  type Ecosystem,
  markAskedFor,
  markLoaded,
  readEcosystems,
  wantEcosystems,
} from '../advisories/ecosystem-table';
import { loadAdvisories, releasesOf } from './load-advisories';
import type { Publishers } from './publishers';
import { downloadOptions, pullUrl } from './pull-download';
import { FAILURES_TO_GIVE_UP } from './pull-knowledge';
import type { SyncRun } from './sync-run';

/** A record can reach the export some time after it was modified. */
const OVERLAP_MS = 86_400_000;
/** Past this, the whole archive is the quicker way. */
const MOST_SINGLE_RECORDS = 2_000;
const REQUESTS_AT_ONCE = 8;
/** Where OSV moves a withdrawn record that no longer names an ecosystem. */
const NO_ECOSYSTEM = '[EMPTY]';

/** Fetches each wanted ecosystem whole the first time, and then only the records that have changed. */
export async function pullAdvisories(run: SyncRun, publishers: Publishers, url: string): Promise<void> {
  const { database } = run;
  await wantEcosystems(database, [...publishers.osvEcosystems, ...(run.options.ecosystems ?? [])]);
  await markAskedFor(database);
  if ((await run.attempt('osv', async () => namesFile(url))) !== false)
    return void (await run.attempt('osv', () => pullUrl(run, publishers, 'osv', url)));

  const wanted = (await readEcosystems(database)).filter(({ isWanted }) => isWanted);
  const exportOf = (folder: string): OsvExport =>
    new OsvExport(url, folder, publishers.network(run.options.signal));
  for (const ecosystem of wanted) {
    await run.attempt('osv', () => pullEcosystem(run, publishers, ecosystem, exportOf(ecosystem.name)));
    if (run.outcome('osv').errors.length >= FAILURES_TO_GIVE_UP) return;
  }
  const [earliest] = wanted.flatMap(({ modifiedAt }) => modifiedAt ?? []).sort();
  if (earliest) await run.attempt('osv', () => pullWithdrawals(run, exportOf(NO_ECOSYSTEM), earliest));
}

async function pullEcosystem(
  run: SyncRun,
  publishers: Publishers,
  { name, modifiedAt: since }: Ecosystem,
  source: OsvExport,
): Promise<void> {
  run.progress(`OSV: ${name}`);
  const changes = since === null ? null : await changesSince(run, source, since);
  let loaded;
  if (changes && changes.length <= MOST_SINGLE_RECORDS) {
    loaded = await loadAdvisories(run, await recordsOf(source, changes));
  } else {
    const archive = await download(
      source.archiveUrl,
      publishers.downloadDir,
      downloadOptions(run, publishers, `OSV: ${name}`),
    );
    loaded = await loadAdvisories(run, [archive]).finally(() => rm(archive.path, { force: true }));
  }
  // A record that is dated in the future must not hide the changes until then.
  const modifiedAt =
    [latestOf([since, loaded.modifiedAt]), publishers.clock.timestamp()]
      .flatMap((time) => time ?? [])
      .sort()[0] ?? null;
  await markLoaded(run.database, { name, releases: releasesOf(name, loaded.releases), modifiedAt });
}

async function pullWithdrawals(run: SyncRun, source: OsvExport, since: string): Promise<void> {
  const changes = await changesSince(run, source, since).catch((error: unknown) => {
    // A mirror may not have that folder.
    if (error instanceof FeedError && error.status === 404) return [];
    throw error;
  });
  await loadAdvisories(
    run,
    await recordsOf(
      source,
      changes.filter(({ isHeld }) => isHeld),
    ),
  );
}

async function changesSince(
  run: SyncRun,
  source: OsvExport,
  since: string,
): Promise<{ id: string; isHeld: boolean }[]> {
  const listed = await source.modifiedSince(new Date(Date.parse(since) - OVERLAP_MS).toISOString());
  const held = await readHeld(run.database, [...listed.keys()]);
  return [...listed].flatMap(([id, time]) =>
    time > (held.get(id)?.modifiedAt ?? '') ? { id, isHeld: held.has(id) } : [],
  );
}

async function recordsOf(source: OsvExport, changes: readonly { id: string }[]): Promise<FeedFile[]> {
  const files: (FeedFile | null)[] = [];
  for (const some of inBatches(changes, REQUESTS_AT_ONCE))
    files.push(...(await Promise.all(some.map(({ id }) => source.record(id)))));
  return files.filter((file) => file !== null);
}
