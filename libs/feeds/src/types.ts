import type { Day, ExploitIndex, ExploitReference, KevEntry, SourceRecord } from '@trisage/cve-model';

export type RecordFeed = 'nvd' | 'cve5';
export type FeedId = RecordFeed | 'kev' | 'epss' | ExploitIndex;

/** Hears of each odd record that a reader passed over, with its place and the cause. */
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

/** Yields batches as it reads, and throws if the file turns out to be corrupt or cut off. */
export type RecordReader = (file: FeedFile, onSkip: OnSkip) => AsyncIterable<SourceRecord[]>;
