import { type Lock, nextTimeOf, type Platform, Refusal } from '@trisage/server/platform';
import type { CatalogSync } from './catalog-sync';
import { NewEcosystems } from './new-ecosystems';
import type { Publishers } from './publishers';

export type ScheduledJob = keyof typeof SCHEDULE;

/** In UTC. The daily sync follows EPSS, which is ready by about 13:30. */
export const SCHEDULE = {
  fresh: { queue: 'sync-fresh', pattern: '10 1-23/2 * * *', everyHours: 2 },
  daily: { queue: 'sync-daily', pattern: '15 14 * * *', everyHours: 24 },
  deepEnrichment: { queue: 'sync-deep-enrichment', pattern: '45 */6 * * *', everyHours: 6 },
} as const;

const REPAIR_QUEUE = 'sync-repair';
const DAILY_RETRIES = { retries: 3, retryDelaySeconds: 20 * 60 };
const HOUR_MS = 3_600_000;
/** A job can start just before its time, by this replica's clock. */
const CLOCK_SKEW_MS = 5 * 60_000;

/** Runs the syncs of a server: on a timetable, at start if they are overdue, and on request. */
export class SyncScheduler {
  private readonly newEcosystems: NewEcosystems;
  private triggered: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly platform: Platform,
    private readonly sync: CatalogSync,
    private readonly publishers: Publishers,
  ) {
    this.newEcosystems = new NewEcosystems(platform, () => platform.jobs.enqueue(SCHEDULE.fresh.queue));
  }

  async start(): Promise<void> {
    const { jobs } = this.platform;
    await jobs.work(REPAIR_QUEUE, (_data, stopping) => this.sync.repairScores(stopping));
    await jobs.enqueue(REPAIR_QUEUE);
    if (!this.publishers.any) return;

    for (const job of Object.keys(SCHEDULE) as ScheduledJob[]) {
      const { queue, pattern } = SCHEDULE[job];
      await jobs.work<{ catchUp?: boolean }>(
        queue,
        ({ catchUp }, stopping) => this.runQueued(job, catchUp ?? false, stopping),
        job === 'daily' ? DAILY_RETRIES : {},
      );
      jobs.schedule(queue, pattern);
    }
    if (this.publishers.urls.osv && !this.publishers.intel) this.newEcosystems.onApplicationBootstrap();
    const overdue = (await this.isOverdue('daily')) ? 'daily' : (await this.isOverdue('fresh')) && 'fresh';
    if (overdue) await jobs.enqueue(SCHEDULE[overdue].queue, { catchUp: true });
  }

  /** Starts the daily sync now, in the background. */
  async trigger(): Promise<void> {
    const lock = await this.sync.tryLock();
    if (!lock) throw new Refusal('busy', 'A sync is already running. Follow it at /api/sync/status.');
    // Written before the answer, so that a status request straight after it sees the sync.
    await this.sync.journal.begin('daily').catch(async (error: unknown) => {
      await lock.release();
      throw error;
    });
    const { stopping, log } = this.platform;
    this.triggered = this.runAndLog(lock, 'daily', stopping).catch((err: unknown) => {
      if (!stopping.aborted) log.error({ err }, 'The sync failed');
    });
  }

  /** Waits for a triggered sync, which ends early once the platform is stopping. */
  async idle(): Promise<void> {
    await this.newEcosystems.onModuleDestroy();
    await this.triggered;
  }

  private async runQueued(job: ScheduledJob, catchUp: boolean, signal: AbortSignal): Promise<void> {
    const lock = await this.sync.waitForLock({ signal });
    // Every replica asks for a catch-up as it starts, and one is enough.
    const isWanted = !catchUp || (await this.isOverdue(job).catch(() => true));
    if (!isWanted) return lock.release();
    const skipFetchedSince = job === 'daily' ? this.startOfRound() : undefined;
    const errors = await this.runAndLog(lock, job, signal, skipFetchedSince);
    if (errors.length > 0) throw new Error(errors.join('\n'));
  }

  /** What was fetched since the daily job fell due, and is still fresh, need not be fetched by its retries. */
  private startOfRound(): Date {
    const { daily, fresh } = SCHEDULE;
    const now = this.platform.clock.now().getTime();
    const lastDue = nextTimeOf(daily.pattern, new Date(now + CLOCK_SKEW_MS - daily.everyHours * HOUR_MS));
    return new Date(Math.max(lastDue.getTime(), now - fresh.everyHours * HOUR_MS));
  }

  private async runAndLog(
    lock: Lock,
    job: ScheduledJob,
    signal: AbortSignal,
    skipFetchedSince?: Date,
  ): Promise<string[]> {
    const { log } = this.platform;
    log.info({ job }, 'Sync started');
    const { day, changed, errors, feeds } = await this.sync.runHolding(lock, {
      job,
      signal,
      skipFetchedSince,
    });
    const oddRecords = feeds.flatMap((feed) => feed.oddRecordReasons);
    log[errors.length > 0 ? 'warn' : 'info']({ job, day, changed, errors, oddRecords }, 'Sync finished');
    return errors;
  }

  /** The daily sync does all that the fresh one does, so it counts for both. */
  private async isOverdue(job: ScheduledJob): Promise<boolean> {
    const dueSince = this.platform.clock.now().getTime() - SCHEDULE[job].everyHours * HOUR_MS;
    const entries = await this.sync.journal.jobs();
    return !entries.some(
      ({ name, finishedAt, error }) =>
        (name === job || name === 'daily') && finishedAt && !error && Date.parse(finishedAt) > dueSince,
    );
  }
}
