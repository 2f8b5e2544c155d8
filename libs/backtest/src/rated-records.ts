import { mergeCve, type SourceRecord } from '@trisage/cve-model';
import { type FeedFile, type OnSkip, type RecordFeed, recordReaders } from '@trisage/feeds';
import type { History, RatedRecord } from '@trisage/tris-scoring';

/** Each CVE's day of publication and CVSS score, chosen among its sources as the catalog does. */
export async function readRatedRecords(
  files: Record<RecordFeed, readonly FeedFile[]>,
  onSkip: OnSkip,
): Promise<History['records']> {
  const nvd = await latestVersions('nvd', files.nvd, onSkip);
  const cve5 = await latestVersions('cve5', files.cve5, onSkip);
  const rated = new Map<string, RatedRecord>();
  for (const id of new Set([...nvd.keys(), ...cve5.keys()])) {
    const record = mergeCve({ nvd: nvd.get(id), cve5: cve5.get(id) });
    if (record?.publishedAt && record.cvss) {
      rated.set(id, { publishedOn: record.publishedAt.slice(0, 10), cvss: record.cvss.score });
    }
  }
  return rated;
}

async function latestVersions(
  feed: RecordFeed,
  files: readonly FeedFile[],
  onSkip: OnSkip,
): Promise<Map<string, SourceRecord>> {
  const latest = new Map<string, SourceRecord>();
  for (const file of files) {
    for await (const batch of recordReaders[feed](file, onSkip)) {
      for (const record of batch) {
        if (record.modifiedAt < (latest.get(record.id)?.modifiedAt ?? '')) continue;
        // The text is most of a record, and a whole catalog is held at once.
        latest.set(record.id, { ...record, title: null, description: null, products: [], references: [] });
      }
    }
  }
  return latest;
}
