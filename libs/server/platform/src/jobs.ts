import { CronJob } from 'cron';
import PgBoss from 'pg-boss';
import type { Database } from './database/database';
import type { Sql } from './database/sql';
import type { Log } from './log';

export type JobHandler<Data> = (data: Data, stopping: AbortSignal) => Promise<void>;

export interface JobOptions {
  /** Further attempts after a failure. */
  retries?: number;
  retryDelaySeconds?: number;
}

const POLL_SECONDS = 2;
/** A first sync without an NVD key can take hours. */
const LONGEST_JOB_HOURS = 12;

/** Background work, queued in the database so that it outlives a restart and one replica runs each job. */
export class Jobs {
  private readonly boss: PgBoss;
  private readonly timers: CronJob[] = [];
  private readonly workerIds = new Map<string, string>();
  private started: Promise<unknown> | null = null;

  constructor(
    private readonly database: Database,
    private readonly log: Log,
    private readonly stopping: AbortSignal,
  ) {
    this.boss = new PgBoss({ db: asBossDatabase(database), schedule: false });
    this.boss.on('error', (err) => log.warn({ err }, 'The job queue failed; it will try again'));
  }

  /** Makes the queue if it is new, and runs its jobs in this process. */
  async work<Data extends object>(
    queue: string,
    handler: JobHandler<Data>,
    options: JobOptions = {},
  ): Promise<void> {
    await (this.started ??= this.database.withLock('job-queues', () => this.boss.start()));
    await this.database.withLock('job-queues', () =>
      this.boss.createQueue(queue, {
        name: queue,
        retryLimit: options.retries ?? 0,
        retryDelay: options.retryDelaySeconds ?? 0,
        expireInSeconds: LONGEST_JOB_HOURS * 3600,
      }),
    );
    const workerId = await this.boss.work<Data>(
      queue,
      { pollingIntervalSeconds: POLL_SECONDS },
      async (jobs) => {
        for (const { id, data } of jobs) {
          await handler(data, this.stopping).catch((err: unknown) => {
            if (!this.stopping.aborted) this.log.error({ err, queue, jobId: id }, 'A job failed');
            throw err;
          });
        }
      },
    );
    this.workerIds.set(queue, workerId);
  }

  /** Given a transaction, the job exists only if that commits. */
  async enqueue(queue: string, data: object = {}, transaction?: Sql): Promise<void> {
    await this.boss.send(queue, data, { db: asBossDatabase(transaction ?? this.database) });
    const workerId = this.workerIds.get(queue);
    if (workerId) this.boss.notifyWorker(workerId);
  }

  /** Enqueues at each time of a cron pattern, in UTC. All replicas try, and the first one wins. */
  schedule(queue: string, pattern: string): void {
    this.timers.push(
      CronJob.from({
        cronTime: pattern,
        timeZone: 'UTC',
        start: true,
        onTick: async () => void (await this.boss.send(queue, {}, { singletonSeconds: 600 })),
        errorHandler: (err) => this.log.error({ err, queue }, 'A scheduled job could not be queued'),
      }),
    );
  }

  /** Waits for the running jobs, which `stopping` has told to end. */
  async stop(): Promise<void> {
    for (const timer of this.timers) await timer.stop();
    if (this.started) await this.boss.stop({ graceful: true, wait: true, timeout: 20_000 });
  }
}

export function nextTimeOf(pattern: string, after: Date): Date {
  const { cronTime } = CronJob.from({ cronTime: pattern, timeZone: 'UTC', onTick: () => undefined });
  return cronTime.getNextDateFrom(after, 'UTC').toJSDate();
}

function asBossDatabase(sql: Sql): PgBoss.Db {
  return { executeSql: async (text, values) => ({ rows: await sql.query(text, values) }) };
}
