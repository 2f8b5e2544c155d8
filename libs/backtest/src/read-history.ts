import { compareText, getOrCreate, maxBy } from '@trisage/collections';
import type { Day } from '@trisage/cve-model';
import {
  EXPLOITED_LIST_NAMES,
  EXPLOITED_LISTS,
  type ExploitedList,
  exploitedListReaders,
  type ExploitedSnapshot,
  exploitReaders,
  type FeedFile,
  type FeedId,
  identifyFeed,
  type KevSnapshot,
  type OnSkip,
  readKev,
} from '@trisage/feeds';
import type { DatedExploit, ExploitedReport, History } from '@trisage/tris-scoring';
import { readEpssDays } from './epss-days';
import { readRatedRecords } from './rated-records';

/** Reads what a back-test of the day needs from feed files, and passes over the rest. */
export async function readHistory(files: readonly FeedFile[], asOf: Day, onSkip: OnSkip): Promise<History> {
  const feeds: (FeedId | null)[] = [];
  for (const file of files) feeds.push(await identifyFeed(file));
  const filesOf = (feed: FeedId): FeedFile[] => files.filter((_, at) => feeds[at] === feed);
  return {
    kev: await readKevDays(filesOf('kev'), asOf, onSkip),
    ...(await readEpssDays(filesOf('epss'), asOf, onSkip)),
    exploits: await readDatedExploits(filesOf('exploitdb'), onSkip),
    exploitedReports: await readExploitedReports(filesOf, onSkip),
    records: await readRatedRecords({ nvd: filesOf('nvd'), cve5: filesOf('cve5') }, onSkip),
  };
}

/** When each CVE was listed, going by the newest catalog. */
async function readKevDays(files: readonly FeedFile[], asOf: Day, onSkip: OnSkip): Promise<History['kev']> {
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

/** Reads Exploit-DB, the one index that says when an exploit became public. */
async function readDatedExploits(files: readonly FeedFile[], onSkip: OnSkip): Promise<History['exploits']> {
  const exploits = new Map<string, DatedExploit[]>();
  for (const file of files) {
    for (const [id, references] of (await exploitReaders.exploitdb(file, onSkip)).byCve) {
      const dated = references.flatMap(({ maturity, source, publishedOn }) =>
        publishedOn ? [{ maturity, source, publishedOn }] : [],
      );
      exploits.set(id, [...(exploits.get(id) ?? []), ...dated]);
    }
  }
  return exploits;
}

/** Who besides CISA reported each CVE as exploited and when, going by the newest issue of each list. */
async function readExploitedReports(
  filesOf: (list: ExploitedList) => readonly FeedFile[],
  onSkip: OnSkip,
): Promise<Map<string, ExploitedReport[]>> {
  const reports = new Map<string, ExploitedReport[]>();
  for (const list of EXPLOITED_LISTS) {
    const issues: ExploitedSnapshot[] = [];
    for (const file of filesOf(list)) issues.push(await exploitedListReaders[list](file, onSkip));
    for (const [id, { dateAdded, copied }] of maxBy(issues, ({ day }) => day)?.byCve ?? []) {
      if (copied) continue;
      const all = getOrCreate(reports, id, () => []);
      all.push({ source: EXPLOITED_LIST_NAMES[list], dateAdded });
      all.sort((a, b) => compareText(a.dateAdded, b.dateAdded));
    }
  }
  return reports;
}
