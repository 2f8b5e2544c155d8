import { maxBy } from '@trisage/collections';
import type { Day } from '@trisage/cve-model';
import { type FeedFile, type KevSnapshot, type OnSkip, readKev } from '@trisage/feeds';
import type { History } from '@trisage/tris-scoring';

/** When each CVE was listed, going by the newest catalog. */
export async function readKevDays(
  files: readonly FeedFile[],
  asOf: Day,
  onSkip: OnSkip,
): Promise<History['kev']> {
  const snapshots: KevSnapshot[] = [];
  for (const file of files) snapshots.push(await readKev(file, onSkip));
  const newest = maxBy(snapshots, ({ day, releasedAt }) => `${day} ${releasedAt ?? ''}`);
  if (!newest || newest.day <= asOf) {
    const found = newest ? `The newest is of ${newest.day}.` : 'No KEV file was found.';
    throw new Error(
      `The back-test needs a KEV file from after ${asOf}, to tell what was exploited. ${found}`,
    );
  }
  return { day: newest.day, addedOn: new Map(newest.entries.map(({ id, dateAdded }) => [id, dateAdded])) };
}
