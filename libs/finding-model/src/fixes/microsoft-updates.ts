import { maxBy } from '@trisage/collections';
import type { FindingDetails } from '../findings/details';

export const WINDOWS = 'Windows';
export const DOT_NET = '.NET Framework';
export const INTERNET_EXPLORER = 'Internet Explorer';
export const OFFICE = 'Office';

const MONTHS = 'January February March April May June July August September October November December'.split(
  ' ',
);
const MONTH = new RegExp(
  String.raw`\b(${MONTHS.map((name) => name.slice(0, 3)).join('|')})[a-z]*,? (20\d\d)\b`,
);
const IS_UPDATE = /\b(?:Security|Cumulative) Updates?\b|\bRollup\b|^MS\d\d-\d{3}:|\(KB\d{6,7}\)/i;
const WINDOWS_ROLLUP =
  /^(?:KB\d+: |Microsoft )?Windows (?:\d|Server|Version|Security Update|Multiple Vulnerabilities \(KB)/i;
const NOT_A_ROLLUP = /servicing stack|microcode|secure boot|registry|configuration/i;
const OFFICE_PROGRAM =
  /\b(?:Office|Word|Excel|Outlook|PowerPoint|OneNote|Publisher|Visio|Microsoft (?:Access|Project))\b/i;
const OFFICE_SERVER =
  /\b(?:SharePoint|Exchange|Server|Web Apps?|Web Access|Outlook Express|Viewer|Compatibility)\b/i;
const MICROSOFT = /Microsoft|^MS\d\d-|^KB\d|\bfor Outlook\b/;
const BULLETIN = /\bMS\d\d-\d{3}\b/;
const NOT_OF_WINDOWS =
  /\b(?:Office|SharePoint|Exchange|SQL Server|Silverlight|Visual|Lync|Skype|Dynamics|System Center|Forefront|BizTalk|Foundation Class|Flash)\b/i;
/** The other products whose every update holds the earlier ones. */
const CUMULATIVE_PRODUCT =
  /\b(Internet Explorer|Exchange|SharePoint|SQL Server(?: (?:ODBC|OLE DB) Driver)?|Visual Studio(?: Code)?|ASP\.NET Core)\b|(\.NET Core)\b/;

/** One link of a chain of updates, in which the newest holds all the others. */
export interface ChainedUpdate {
  /** `2018-09`, or empty. */
  month: string;
  /** The version that the checked file should have, or empty. */
  build: string;
  /** Any of these closes it. The first is the one to install. */
  kbs: string[];
  /** The check's output shows that the update is missing. */
  isProven: boolean;
}

/** The chain that a title belongs to, whatever the check's output says. */
export function chainInTitle(title: string): string | null {
  if (!IS_UPDATE.test(title)) return null;
  if (/\.NET Framework/i.test(title)) return DOT_NET;
  if (WINDOWS_ROLLUP.test(title))
    return !NOT_A_ROLLUP.test(title) && (MONTH.test(title) || /\bKB\d/.test(title)) ? WINDOWS : null;
  if (!MICROSOFT.test(title) && !/\bfor (?:Internet Explorer|Exchange)\b/.test(title)) return null;
  if (OFFICE_PROGRAM.test(title) && !OFFICE_SERVER.test(title)) return OFFICE;
  // Before the monthly updates, a bulletin mended one part and replaced no other.
  const isMonthly = MONTH.test(title) || /\bCumulative\b/.test(title);
  return (isMonthly && CUMULATIVE_PRODUCT.exec(title)?.slice(1).find(Boolean)) || null;
}

/** Any other product of Microsoft's that has monthly updates: `Security Updates for Windows Defender (May 2022)`. */
export function monthlyProductIn(title: string): string | null {
  const name = /^Security Updates? for (?:Microsoft )?([^(]{1,40}?)(?: Products)? \(/.exec(title)?.[1];
  return name && MONTH.test(title) && !/^Windows (?:\d|Server)/.test(name) ? name : null;
}

/** A bulletin for a part of Windows from before the cumulative updates. One run of Windows Update installs them all. */
export function isWindowsBulletin({ title, detection, fixFacts }: FindingDetails): boolean {
  if (!BULLETIN.test(title) || NOT_OF_WINDOWS.test(title)) return false;
  // A probe from outside shows one flaw, and nothing of the host's other updates.
  return (
    fixFacts?.kbs !== undefined ||
    detection?.method === 'local' ||
    (title.startsWith('MS') && !/\bcheck\)/.test(title))
  );
}

export function chainedUpdateOf({ title, solution, fixedVersion, fixFacts }: FindingDetails): ChainedUpdate {
  const [, name, year] = MONTH.exec(title) ?? [];
  const number = MONTHS.findIndex((month) => name && month.startsWith(name)) + 1;
  const build = fixFacts?.build ?? /^\d+(?:\.\d+){3}$/.exec(fixedVersion ?? '')?.[0] ?? '';
  // A title can name the "security only" update, which does not hold the earlier ones.
  const named = /\bCumulative Update (?:KB)?(\d{6,7})/i.exec(solution ?? '') ?? /\bKB(\d{6,7})\b/.exec(title);
  return {
    month: year ? `${year}-${String(number).padStart(2, '0')}` : (fixFacts?.patchMonth ?? ''),
    build,
    kbs: [...new Set([...(named?.slice(1) ?? []), ...(fixFacts?.kbs ?? [])])],
    isProven: build !== '' || fixFacts?.kbs !== undefined,
  };
}

/** By the best order that all of them have. KB numbers are the last resort, since they are given out ahead. */
export function newestOf<Update extends ChainedUpdate>(updates: readonly Update[]): Update | undefined {
  const padded = (text: string): string => text.replace(/\d+/g, (digits) => digits.padStart(8, '0'));
  const orders = [
    ({ month }: ChainedUpdate) => month,
    ({ build }: ChainedUpdate) => padded(build),
    ({ kbs }: ChainedUpdate) => padded(kbs[0] ?? ''),
  ];
  const shared = orders.filter((order) => updates.every((update) => order(update) !== ''));
  const rank = (update: ChainedUpdate): string =>
    [...shared, ...orders].map((order) => order(update)).join(' ');
  return maxBy(updates, rank);
}

export function monthName(month: string): string {
  return `${MONTHS[Number(month.slice(5)) - 1]} ${month.slice(0, 4)}`;
}
