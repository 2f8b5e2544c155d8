import { inBatches } from '@trisage/collections';
import type { SourceRecord } from '@trisage/cve-model';
import { FeedError, fetchCve5Delta, fetchCve5Record } from '@trisage/feeds';
import { storeRecords } from './load-records';
import type { Publishers } from './publishers';
import type { SyncRun } from './sync-run';

const AT_ONCE = 4;

/** The records of the CVE list's latest run, which are often ahead of NVD. */
export async function pullCve5Delta(run: SyncRun, publishers: Publishers): Promise<void> {
  const url = publishers.urls.cve5;
  if (!url) return;
  await run.attempt('cve5', async () => {
    const ids = await fetchCve5Delta(url, publishers.network(run.options.signal));
    run.outcome('cve5').succeeded = true;
    await pullCve5Records(run, publishers, url, ids);
  });
}

/** A record that cannot be had is counted as skipped, unless a whole group fails, as it does when the host is down. */
export async function pullCve5Records(
  run: SyncRun,
  publishers: Publishers,
  url: string,
  ids: string[],
): Promise<void> {
  const network = publishers.network(run.options.signal);
  for (const group of inBatches(ids, AT_ONCE)) {
    const records: SourceRecord[] = [];
    const failures: FeedError[] = [];
    for (const result of await Promise.allSettled(group.map((id) => fetchCve5Record(url, id, network)))) {
      if (result.status === 'fulfilled') records.push(...(result.value ? [result.value] : []));
      else if (result.reason instanceof FeedError) failures.push(result.reason);
      else throw result.reason;
    }
    // In a small group, an unusable record or two says nothing about the host.
    const blamesHost = group.length === AT_ONCE || failures.some(({ isAboutContent }) => !isAboutContent);
    if (failures.length === group.length && blamesHost) throw failures[0];
    for (const { message } of failures) run.onSkipFor('cve5')(message);
    await storeRecords(run, 'cve5', records);
  }
}
