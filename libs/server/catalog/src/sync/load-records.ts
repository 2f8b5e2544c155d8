import { inBatches } from '@trisage/collections';
import type { SourceRecord } from '@trisage/cve-model';
import { type RecordFeed, recordReaders } from '@trisage/feeds';
import { writeRecords } from '../store/record-writer';
import { markEmptyAsScored } from '../store/rescore';
import { type PrintedFile, rememberFiles } from './known-files';
import { RecordSpool } from './record-spool';
import { FEED_NAMES } from './sync-report';
import type { SyncRun } from './sync-run';

const RECORDS_PER_TRANSACTION = 400;

export async function storeRecords(
  run: SyncRun,
  feed: RecordFeed,
  records: readonly SourceRecord[],
): Promise<void> {
  const outcome = run.outcome(feed);
  outcome.succeeded = true;
  await run.advanceDay();
  await markEmptyAsScored(run.database);
  for (const batch of inBatches(records, RECORDS_PER_TRANSACTION)) {
    await run.database.transaction(async (transaction) => {
      // A crash may lose the last batches, which the next sync reads again. The sync's last commit flushes them all.
      await transaction.query('SET LOCAL synchronous_commit = off');
      await writeRecords(transaction, batch, run.day);
    });
    outcome.recordsRead += batch.length;
    run.progress(`${FEED_NAMES[feed]}: ${outcome.recordsRead.toLocaleString('en')} records`);
  }
}

/** Nothing of a file is stored until all of it has been read. Says whether every file was good. */
export async function loadRecordFiles(
  run: SyncRun,
  feed: RecordFeed,
  files: readonly PrintedFile[],
): Promise<boolean> {
  // Gathered across files, because a checkout of the CVE list has one record in each.
  let waiting: SourceRecord[] = [];
  let finished: PrintedFile[] = [];
  const flush = async (): Promise<void> => {
    if (waiting.length + finished.length === 0) return;
    await storeRecords(run, feed, waiting);
    await rememberFiles(run.database, feed, finished);
    [waiting, finished] = [[], []];
  };

  let allGood = true;
  for await (const { printed, spool } of readAhead(run, feed, files)) {
    allGood &&= spool !== null;
    if (!spool) continue;
    for await (const records of spool.batches()) {
      waiting = waiting.concat(records);
      if (waiting.length >= RECORDS_PER_TRANSACTION) await flush();
    }
    finished.push(printed);
  }
  await flush();
  return allGood;
}

/** Reads each file while the database is busy with the one before. A bad file has no spool. */
async function* readAhead(
  run: SyncRun,
  feed: RecordFeed,
  files: readonly PrintedFile[],
): AsyncGenerator<{ printed: PrintedFile; spool: RecordSpool | null }> {
  const read = (printed: PrintedFile | undefined): Promise<RecordSpool | null> => {
    const reading = printed ? spoolOf(run, feed, printed) : Promise.resolve(null);
    // It is awaited only later.
    reading.catch(() => undefined);
    return reading;
  };
  let next = read(files[0]);
  try {
    for (const [index, printed] of files.entries()) {
      const spool = await next;
      next = read(files[index + 1]);
      try {
        yield { printed, spool };
      } finally {
        await spool?.close();
      }
    }
  } finally {
    await next.then(
      (unused) => unused?.close(),
      () => undefined,
    );
  }
}

function spoolOf(run: SyncRun, feed: RecordFeed, { file }: PrintedFile): Promise<RecordSpool | null> {
  return run.attempt(feed, async () => {
    const spool = new RecordSpool();
    try {
      for await (const records of recordReaders[feed](file, run.onSkipFor(feed))) {
        run.options.signal?.throwIfAborted();
        await spool.add(records);
      }
      return spool;
    } catch (error) {
      await spool.close();
      throw error;
    }
  });
}
