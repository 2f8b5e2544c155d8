import type { Day } from '@trisage/cve-model';

const CURRENT_FILE = /-current(?=\.csv(\.gz)?([?#]|$))/;

/** The URL of one day's file. Null for a mirror whose URL does not follow the publisher's naming. */
export function datedEpssUrl(currentUrl: string, day: Day): string | null {
  return CURRENT_FILE.test(currentUrl) ? currentUrl.replace(CURRENT_FILE, `-${day}`) : null;
}
