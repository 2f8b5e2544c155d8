import { CronJob } from 'cron';
import { createHash } from 'node:crypto';
import PgBoss from 'pg-boss';
import type { Database } from './database/database';
import type { Sql } from './database/sql';
import { JobWorker } from './job-worker';
import type { Log } from './log';

export type JobHandler<Data> = (data: Data, stopping: AbortSignal) => Promise<void>;

export interface JobOptions {
  /** Further attempts after a failure. */
  retries?: number;
  retryDelaySeconds?: number;
}

/** A first sync without an NVD key can take hours. */
const LONGEST_JOB_HOURS = 12;

/** Background work, queued in the database so that it outlives a restart and one replica runs each job. */
export class Jobs {
  private readonly boss: PgBoss;
  private readonly timers: CronJob[] = [];
  private readonly workers: JobWorker[] = [];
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
    const policy = {
      name: queue,
      retryLimit: options.retries ?? 0,
      retryDelay: options.retryDelaySeconds ?? 0,
      expireInSeconds: LONGEST_JOB_HOURS * 3600,
    };
    await this.database.withLock('job-queues', async () => {
      await this.boss.createQueue(queue, policy);
      // A queue that exists would keep the policy of the release that made it.
      await this.boss.updateQueue(queue, policy);
    });
    const run = (data: object): Promise<void> => handler(data as Data, this.stopping);
    this.workers.push(new JobWorker(this.boss, this.database, queue, run, this.log, this.stopping));
  }

  /** Given a transaction, the job exists only if that commits. */
  async enqueue(queue: string, data: object = {}, transaction?: Sql): Promise<void> {
    const id = await this.boss.send(queue, data, { db: asBossDatabase(transaction ?? this.database) });
    if (!id) throw new Error(`There is no job queue named ${queue}.`);
    this.wake(queue);
  }

  /** Enqueues at each time of a cron pattern, in UTC. All replicas try, and the first one wins. */
  schedule(queue: string, pattern: string): void {
    let due = nextTimeOf(pattern, new Date());
    const onTick = async (): Promise<void> => {
      const id = scheduledJobId(queue, due);
      due = nextTimeOf(pattern, new Date(Math.max(due.getTime(), Date.now())));
      await this.boss.send(queue, {}, { id });
      this.wake(queue);
    };
    this.timers.push(
      CronJob.from({
        cronTime: pattern,
        timeZone: 'UTC',
        start: true,
        onTick,
        errorHandler: (err) => this.log.error({ err, queue }, 'A scheduled job could not be queued'),
      }),
    );
  }

  /** Waits for the running jobs, which `stopping` has told to end. */
  async stop(): Promise<void> {
    for (const timer of this.timers) await timer.stop();
    await Promise.all(this.workers.map((worker) => worker.stop()));
    if (this.started) await this.boss.stop({ graceful: false });
  }

  private wake(queue: string): void {
    for (const worker of this.workers) if (worker.queue === queue) worker.wake();
  }
}

/** The same on every replica, however far apart their clocks are, so that the queue keeps only one. */
function scheduledJobId(queue: string, due: Date): string {
  return createHash('sha256').update(`${queue} ${due.toISOString()}`).digest('hex').slice(0, 32);
}

export function nextTimeOf(pattern: string, after: Date): Date {
  const { cronTime } = CronJob.from({ cronTime: pattern, timeZone: 'UTC', onTick: () => undefined });
  return cronTime.getNextDateFrom(after, 'UTC').toJSDate();
}

function asBossDatabase(sql: Sql): PgBoss.Db {
  return { executeSql: async (text, values) => ({ rows: await sql.query(text, values) }) };
}
