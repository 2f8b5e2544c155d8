import type { Day } from '@trisage/cve-model';
import { type FeedFile, type FeedId, identifyFeed, type OnSkip } from '@trisage/feeds';
import type { History } from '@trisage/tris-scoring';
import { readDatedExploits } from './dated-exploits';
import { readEpssDays } from './epss-days';
import { readExploitedReports } from './exploited-reports';
import { readKevDays } from './kev-days';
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
