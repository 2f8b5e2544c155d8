import type { Day } from '@trisage/cve-model';
import { EXPLOITED_LIST_NAMES, type FeedId } from '@trisage/feeds';

export const FEED_NAMES: Readonly<Record<FeedId, string>> = {
  kev: 'KEV',
  epss: 'EPSS',
  ...EXPLOITED_LIST_NAMES,
  exploitdb: 'Exploit-DB',
  metasploit: 'Metasploit',
  nuclei: 'Nuclei',
  attack: 'ATT&CK',
  'misp-actors': 'MISP actors',
  techniques: 'Techniques',
  ransomware: 'Ransomware',
  iocs: 'IOC events',
  'actor-links': 'Actor links',
  cwe: 'CWE',
  osv: 'OSV',
  nvd: 'NVD',
  cve5: 'CVE JSON 5',
};

/** Snapshots come first, so that each record is scored once. */
export const SYNC_ORDER = Object.keys(FEED_NAMES) as FeedId[];

/** What one sync did with one feed. */
export interface FeedOutcome {
  feed: FeedId;
  /** Whether anything of it was read, or found to be held already. */
  succeeded: boolean;
  recordsRead: number;
  /** Invalid records, which were skipped. `trisage sync --json` prints this name and the next. */
  oddRecords: number;
  /** Why, for the first few. */
  oddRecordReasons: string[];
  errors: string[];
}

export interface SyncReport {
  /** The catalog's day afterwards. */
  day: Day | null;
  /** CVEs that are new, or whose served fields differ. */
  changed: number;
  feeds: FeedOutcome[];
  skipped: { file: string; reason: string }[];
  /** Every failure. What was stored before stays as it was. */
  errors: string[];
}
