import type { Day } from '@trisage/cve-model';
import { FeedError, type FeedId, type OnSkip } from '@trisage/feeds';
import type { Database } from '@trisage/server/platform';
import type { KeyObject } from 'node:crypto';
import type { FeedOutcome, SyncReport } from './sync-report';

const ODD_REASONS_KEPT = 5;

export interface SyncOptions {
  /** Sync as if it were this day. */
  asOf?: Day;
  /** Take a snapshot even if it is much smaller than the last. */
  allowShrink?: boolean;
  /** OSV's ecosystems to fetch from now on, besides those that the assets use. */
  ecosystems?: readonly string[];
  /** Leave out the feeds that were fetched without a fault after this time. */
  skipFetchedSince?: Date;
  /** With it, a bundle must be signed. TRISAGE_BUNDLE_PUBLIC_KEY by default. */
  bundleKey?: KeyObject | null;
  signal?: AbortSignal;
  onProgress?(message: string): void;
}

/** One sync in progress: what its steps share, and the account of what they did. */
export class SyncRun {
  readonly skipped: SyncReport['skipped'] = [];
  /** Failures that belong to no feed, such as a file too damaged to recognise. */
  readonly errors: string[] = [];
  readonly outcomes = new Map<FeedId, FeedOutcome>();

  constructor(
    readonly database: Database,
    public day: Day,
    /** The publishers are being asked for their latest. */
    readonly isLive: boolean,
    readonly options: SyncOptions,
  ) {}

  /** Also the point at which a sync that was told to stop does so. */
  progress(message: string): void {
    this.options.signal?.throwIfAborted();
    this.options.onProgress?.(message);
  }

  outcome(feed: FeedId): FeedOutcome {
    const outcome = this.outcomes.get(feed) ?? {
      feed,
      succeeded: false,
      recordsRead: 0,
      oddRecords: 0,
      oddRecordReasons: [],
      errors: [],
    };
    this.outcomes.set(feed, outcome);
    return outcome;
  }

  onSkipFor(feed: FeedId): OnSkip {
    const outcome = this.outcome(feed);
    return (reason) => {
      if (++outcome.oddRecords <= ODD_REASONS_KEPT) outcome.oddRecordReasons.push(reason);
    };
  }

  /** A feed's failure is noted and spares the other feeds. Any other error ends the sync. */
  async attempt<T>(feed: FeedId | null, step: () => Promise<T>): Promise<T | null> {
    try {
      return await step();
    } catch (error) {
      this.options.signal?.throwIfAborted();
      if (!(error instanceof FeedError)) throw error;
      (feed ? this.outcome(feed) : this).errors.push(error.message);
      return null;
    }
  }

  /** Only a sync that got something moves the catalog's day. */
  async advanceDay(): Promise<void> {
    if (![...this.outcomes.values()].some(({ succeeded }) => succeeded)) return;
    await this.database.query(
      'UPDATE catalog SET day = $1, revision = revision + 1 WHERE day IS NULL OR day < $1',
      [this.day],
    );
  }
}
