import { inBatches } from '@trisage/collections';
import type { SourceRecord } from '@trisage/cve-model';
import { type RecordFeed, recordReaders } from '@trisage/feeds';
import { writeRecords } from '../store/record-writer';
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
  for (const batch of inBatches(records, RECORDS_PER_TRANSACTION)) {
    await run.database.transaction((transaction) => writeRecords(transaction, batch, run.day));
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
  for (const printed of files) {
    const spool = new RecordSpool();
    try {
      const isWhole = await run.attempt(feed, async () => {
        for await (const records of recordReaders[feed](printed.file, run.oddRecordsOf(feed))) {
          run.options.signal?.throwIfAborted();
          await spool.add(records);
        }
        return true;
      });
      if (!isWhole) {
        allGood = false;
        continue;
      }
      for await (const records of spool.batches()) {
        waiting = waiting.concat(records);
        if (waiting.length >= RECORDS_PER_TRANSACTION) await flush();
      }
      finished.push(printed);
    } finally {
      await spool.close();
    }
  }
  await flush();
  return allGood;
}
