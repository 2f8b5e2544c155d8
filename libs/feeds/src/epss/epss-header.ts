import type { Day } from '@trisage/cve-model';
import { hasCsvHeader, headerTest } from '@trisage/text-streams';
import { withFileName } from '../feed-error';
import { dayInName, parseDay } from '../files/days';
import { headOf } from '../files/feed-text';
import type { FeedFile } from '../types';

export const ID_COLUMNS = ['cve', 'cveid'];
export const SCORE_COLUMNS = ['epss', 'epssscore'];
export const PERCENTILE_COLUMNS = ['percentile', 'epsspercentile'];
/** A scanner's report can have CVE and EPSS columns too, among many others. */
const MAX_COLUMNS = 5;

export const isEpssHeader = headerTest([ID_COLUMNS, SCORE_COLUMNS]);

const CURRENT_FILE = /-current(?=\.csv(\.gz)?([?#]|$))/;

export function isEpss(head: string): boolean {
  return hasCsvHeader(
    head,
    /epss/i,
    (cells) => isEpssHeader(cells) && cells.filter(Boolean).length <= MAX_COLUMNS,
  );
}

/** What the comment above the columns says, with the day in the file's name to fall back on. */
export function epssRelease(head: string, name: string): { day: Day | null; modelVersion: string | null } {
  const scoreDate = /score_date: *([^,;"\t\r\n]+)/i.exec(head)?.[1];
  const modelVersion = /model_version: *([\w.-]+)/i.exec(head)?.[1] ?? null;
  return { day: parseDay(scoreDate) ?? dayInName(name), modelVersion };
}

/** The day of a file's scores, from its first lines alone. */
export function epssDayOf(file: FeedFile): Promise<Day | null> {
  return withFileName(file.name, async () => epssRelease(await headOf(file), file.name).day);
}

/** The URL of one day's file. Null for a mirror whose URL does not follow the publisher's naming. */
export function datedEpssUrl(currentUrl: string, day: Day): string | null {
  return CURRENT_FILE.test(currentUrl) ? currentUrl.replace(CURRENT_FILE, `-${day}`) : null;
}
