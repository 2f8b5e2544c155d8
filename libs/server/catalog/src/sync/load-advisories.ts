import { exportedEcosystems, readAdvisoryRecord } from '@trisage/advisory-matching';
import { distinct, inBatches, latestOf } from '@trisage/collections';
import { type Advisory, type FeedFile, readAdvisories } from '@trisage/feeds';
import { saveAdvisoryRecords, type StoredAdvisory } from '../advisories/advisory-records';
import { markLoaded } from '../advisories/ecosystem-table';
import { saveAdvisories } from '../store/advisory-table';
import { type PrintedFile, rememberFiles } from './known-files';
import { RecordSpool } from './record-spool';
import type { SyncRun } from './sync-run';

const ADVISORIES_PER_TRANSACTION = 250;

/** What some files held, taken together. */
export interface LoadedAdvisories {
  releases: string[];
  /** The different sets of ecosystems that their records name. */
  named: string[][];
  modifiedAt: string | null;
}

type ReadAdvisory = StoredAdvisory & { names: Omit<Advisory, 'record'> };

/** Says whether every file was good. */
export async function loadAdvisoryFiles(run: SyncRun, files: readonly PrintedFile[]): Promise<boolean> {
  const { errors } = run.outcome('osv');
  const errorsBefore = errors.length;
  for (const printed of files) {
    await run.attempt('osv', async () => {
      const { releases, named } = await loadAdvisories(run, [printed.file]);
      for (const name of exportedEcosystems(named, printed.file.name.split(/[/\\]/).slice(-2).join()))
        await markLoaded(run.database, { name, releases: releasesOf(name, releases), modifiedAt: null });
      await rememberFiles(run.database, 'osv', [printed]);
    });
  }
  return errors.length === errorsBefore;
}

export function releasesOf(ecosystem: string, releases: readonly string[]): string[] {
  return releases.filter((release) => ecosystemOf(release) === ecosystem);
}

function ecosystemOf(release: string): string {
  return release.split(':', 1)[0] ?? release;
}

/** Nothing of the files is stored until all of them have been read. */
export async function loadAdvisories(run: SyncRun, files: readonly FeedFile[]): Promise<LoadedAdvisories> {
  const [outcome, onSkip] = [run.outcome('osv'), run.onSkipFor('osv')];
  const [releases, named] = [new Set<string>(), new Map<string, string[]>()];
  const spool = new RecordSpool<ReadAdvisory>();
  let [count, modifiedAt]: [number, string | null] = [0, null];

  const read = ({ record, ...names }: Advisory): ReadAdvisory => {
    const { id } = names;
    const onBadRange = (): void => onSkip(`${id}: a malformed range of versions was left out`);
    const { releases: own, ...content } = readAdvisoryRecord(id, record, onBadRange);
    for (const release of own) releases.add(release);
    // Reports of malware are published apart too, and do not show that the other advisories are there.
    const ecosystems = id.startsWith('MAL-') ? [] : distinct(own.map(ecosystemOf)).sort();
    if (ecosystems.length > 0) named.set(ecosystems.join(), ecosystems);
    modifiedAt = latestOf([modifiedAt, names.modifiedAt]);
    return { ...content, names, modifiedAt: names.modifiedAt ?? '' };
  };

  try {
    for (const file of files) {
      for await (const batch of readAdvisories(file, onSkip)) {
        await spool.add(batch.map(read));
        run.progress(
          `OSV: ${(outcome.recordsRead + (count += batch.length)).toLocaleString('en')} advisories`,
        );
      }
    }
    for await (const spooled of spool.batches())
      for (const batch of inBatches(spooled, ADVISORIES_PER_TRANSACTION)) await save(run, batch);
  } finally {
    await spool.close();
  }
  outcome.recordsRead += count;
  outcome.succeeded = true;
  return { releases: [...releases], named: [...named.values()], modifiedAt };
}

async function save({ database, options }: SyncRun, batch: readonly ReadAdvisory[]): Promise<void> {
  options.signal?.throwIfAborted();
  await database.giveWay();
  await database.transaction(async (transaction) => {
    const names = batch
      .map((one) => one.names)
      .filter(({ cveIds, withdrawn }) => cveIds.length > 0 || withdrawn);
    await saveAdvisories(transaction, names);
    await saveAdvisoryRecords(transaction, batch);
  });
}
