import type { Day } from '@trisage/cve-model';
import type { FeedId } from '@trisage/feeds';
import { nextTimeOf, type Platform } from '@trisage/server/platform';
import { readState } from '../store/catalog-state';
import { readHeldParts } from '../store/knowledge-table';
import type { CatalogSync } from './catalog-sync';
import type { Publishers } from './publishers';
import { INTERRUPTED, type SyncJobName } from './sync-journal';
import { SYNC_ORDER, FEED_NAMES } from './sync-report';
import { SCHEDULE } from './sync-scheduler';

type ShownJob = Exclude<SyncJobName, 'quick'>;

export const JOB_STATES = ['never_run', 'running', 'succeeded', 'failed'] as const;

export interface JobStatus {
  status: (typeof JOB_STATES)[number];
  startedAt: string | null;
  finishedAt: string | null;
  /** Null when it is not scheduled. */
  nextRunAt: string | null;
  progress: string | null;
  changed: number | null;
  error: string | null;
}

export interface FeedStatus {
  feed: FeedId;
  name: string;
  attemptedAt: string | null;
  succeededAt: string | null;
  error: string | null;
  /** These three describe the held issue of a feed that is published whole. */
  dataDate: Day | null;
  entries: number | null;
  modelVersion: string | null;
}

export class SyncStatus {
  constructor(
    private readonly platform: Platform,
    private readonly sync: CatalogSync,
    private readonly publishers: Publishers,
  ) {}

  async jobs(): Promise<Record<ShownJob, JobStatus>> {
    let entries = await this.sync.journal.jobs();
    // An unfinished entry whose lock is free belongs to a process that died, or has only just finished.
    const freeLock = entries.some(({ finishedAt }) => !finishedAt) ? await this.sync.tryLock() : null;
    if (freeLock) entries = await this.sync.journal.jobs().finally(() => freeLock.release());

    const statusOf = (job: ShownJob): JobStatus => {
      const entry = entries.find(({ name }) => name === job);
      const died = entry !== undefined && !entry.finishedAt && freeLock !== null;
      const error = died ? INTERRUPTED : (entry?.error ?? null);
      const isScheduled = job !== 'files' && this.publishers.any;
      return {
        status: !entry ? 'never_run' : error ? 'failed' : entry.finishedAt ? 'succeeded' : 'running',
        startedAt: entry?.startedAt ?? null,
        finishedAt: entry?.finishedAt ?? null,
        nextRunAt: isScheduled
          ? nextTimeOf(SCHEDULE[job].pattern, this.platform.clock.now()).toISOString()
          : null,
        progress: died ? null : (entry?.progress ?? null),
        changed: entry?.changed ?? null,
        error,
      };
    };
    return {
      fresh: statusOf('fresh'),
      daily: statusOf('daily'),
      deepEnrichment: statusOf('deepEnrichment'),
      files: statusOf('files'),
    };
  }

  async feeds(): Promise<FeedStatus[]> {
    const entries = await this.sync.journal.feeds();
    const { snapshots } = await readState(this.platform.database);
    const allParts = await readHeldParts(this.platform.database);
    return SYNC_ORDER.map((feed) => {
      const entry = entries.find((other) => other.feed === feed);
      const snapshot = snapshots.find((other) => other.feed === feed);
      const parts = allParts.filter((part) => part.feed === feed);
      const partEntries = parts.length > 0 ? parts.reduce((sum, part) => sum + part.entries, 0) : null;
      return {
        feed,
        name: FEED_NAMES[feed],
        attemptedAt: entry?.attemptedAt ?? null,
        succeededAt: entry?.succeededAt ?? null,
        error: entry?.error ?? null,
        dataDate:
          snapshot?.day ??
          parts
            .flatMap(({ day }) => day ?? [])
            .sort()
            .at(-1) ??
          null,
        entries: snapshot?.entries ?? partEntries,
        modelVersion: snapshot?.modelVersion ?? null,
      };
    });
  }
}
