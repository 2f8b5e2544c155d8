import type { ActorKnowledge } from '@trisage/actor-intel';
import type { Day, ExploitIndex, ExploitReference, KevEntry } from '@trisage/cve-model';

export type RecordFeed = 'nvd' | 'cve5';
export type KnowledgeFeed =
  'attack' | 'misp-actors' | 'techniques' | 'ransomware' | 'iocs' | 'actor-links' | 'cwe';
/** The lists of exploited CVEs besides CISA's. */
export type ExploitedList = 'enisa' | 'vulncheck';
export type FeedId = RecordFeed | 'kev' | ExploitedList | 'epss' | ExploitIndex | KnowledgeFeed | 'osv';

/** Called for each invalid record that a reader skipped, with its place and the cause. */
export type OnSkip = (reason: string) => void;

/** A file, or a member of an archive, that can be read more than once. */
export interface FeedFile {
  /** For messages, and for the date that a name may hold. */
  name: string;
  /** Where it is on disk, if it is. A zip with no path is copied to a temporary file to be read. */
  path?: string;
  /** The stored bytes, gzipped or not. */
  open(): AsyncIterable<Uint8Array>;
}

export interface KevSnapshot {
  day: Day;
  /** ISO 8601 in UTC, where the file says; tells two releases of one day apart. */
  releasedAt: string | null;
  entries: KevEntry[];
}

export interface ExploitedEntry {
  dateAdded: Day;
  /** The list only repeats CISA's entry, so this is no report of its own. */
  copied?: true;
}

export interface ExploitedSnapshot {
  /** From the file's name, else its latest entry. */
  day: Day;
  byCve: Map<string, ExploitedEntry>;
}

/** Columns rather than objects: a file has some 360,000 rows. */
export interface EpssSnapshot {
  /** Null when neither the header nor the name gives one. */
  day: Day | null;
  modelVersion: string | null;
  /** Ascending and distinct `cveKey`s. */
  keys: Float64Array;
  scores: Float64Array;
  /** NaN where the file has none. */
  percentiles: Float64Array;
}

export interface ExploitSnapshot {
  /** From the file's name, else its latest entry; null when it has neither. */
  day: Day | null;
  byCve: Map<string, ExploitReference[]>;
}

export interface FeedReader<Result> {
  (file: FeedFile, onSkip: OnSkip): Result;
  /** Judges the first few kilobytes of a file's text. */
  detect(head: string): boolean;
}

export interface KnowledgePart {
  /** A later part with the same feed and key replaces this one. */
  key: string;
  /** Sorts as text. A lower one never replaces a higher. */
  version: string | null;
  day: Day | null;
  entries: number;
  /** `cweNames` is keyed like `CWE-79`. */
  knowledge: ActorKnowledge & { cweNames?: Record<string, string>; nicknames?: Nickname[] };
}

export interface Advisory {
  id: string;
  /** The same flaw's other names, CVE ids aside. */
  aliases: string[];
  /** From its aliases and upstream flaws. Related flaws are different ones. */
  cveIds: string[];
  withdrawn: boolean;
  modifiedAt: string | null;
  /** As published, with its affected packages. */
  record: Record<string, unknown>;
}

/** A name, such as Follina, that a feed gives to a CVE. */
export interface Nickname {
  name: string;
  cveId: string;
}
