import { setTimeout as delay } from 'node:timers/promises';
import type PgBoss from 'pg-boss';
import type { Database } from './database/database';
import { messageOf } from './errors';
import type { Log } from './log';

const POLL_MS = 2_000;
const STOP_TIMEOUT_MS = 20_000;
/** A job that loses its process this often is probably what kills it. */
const MOST_CRASHES = 3;
const CRASHES = `coalesce((output->>'crashes')::integer, 0)`;

/**
 * Runs one queue's jobs, one at a time. pg-boss's own worker does not await the write that ends a
 * job, so a database lost at that moment is an unhandled rejection, which ends the process.
 */
export class JobWorker {
  private readonly finished: Promise<void>;
  private nap = new AbortController();
  private stopped = false;
  /** Jobs that ended well here, but whose end could not be recorded. */
  private readonly ranUnrecorded = new Set<string>();

  constructor(
    private readonly boss: PgBoss,
    private readonly database: Database,
    readonly queue: string,
    private readonly handler: (data: object) => Promise<void>,
    private readonly log: Log,
    private readonly stopping: AbortSignal,
  ) {
    this.finished = this.poll();
  }

  wake(): void {
    this.nap.abort();
  }

  async stop(): Promise<void> {
    this.stopped = true;
    this.wake();
    await Promise.race([this.finished, delay(STOP_TIMEOUT_MS, undefined, { ref: false })]);
  }

  private async poll(): Promise<void> {
    while (!this.stopped && !this.stopping.aborted) {
      this.nap = new AbortController();
      try {
        if (await this.runNext()) continue;
      } catch (err) {
        this.log.warn({ err, queue: this.queue }, 'The job queue failed; it will try again');
      }
      await delay(POLL_MS, undefined, { signal: this.nap.signal }).catch(() => undefined);
    }
  }

  /** A job runs under its queue's lock, so one that is marked active while the lock is free has lost its process. */
  private async runNext(): Promise<boolean> {
    const { database, queue } = this;
    for (const id of this.ranUnrecorded) await this.recordEnd(id).catch(() => undefined);
    const unfinished = await database.query(
      `SELECT FROM pgboss.job WHERE name = $1 AND state <= 'active' AND start_after <= now() LIMIT 1`,
      [queue],
    );
    const lock = unfinished.length > 0 && (await database.tryLock(`job-${queue}`));
    if (!lock) return false;
    try {
      await this.requeueCrashed();
      const [job] = await this.boss.fetch<object>(queue);
      if (job) await this.run(job);
      return job !== undefined;
    } finally {
      await lock.release();
    }
  }

  /** A server queues some jobs at each start, so for a while the twins of one that was given up fail with it. */
  private async requeueCrashed(): Promise<void> {
    const { database, queue } = this;
    await database.query(
      `UPDATE pgboss.job SET state = 'created', started_on = NULL, output = jsonb_build_object('crashes', ${CRASHES} + 1)
       WHERE name = $1 AND state = 'active' AND id <> ALL($2)`,
      [queue, [...this.ranUnrecorded]],
    );
    const givenUp = await database.query(
      `UPDATE pgboss.job SET state = 'failed', completed_on = now()
       WHERE name = $1 AND state < 'active' AND data IN (
         SELECT data FROM pgboss.job WHERE name = $1 AND ${CRASHES} >= ${MOST_CRASHES}
           AND (completed_on IS NULL OR completed_on > now() - interval '10 minutes'))
       RETURNING 1`,
      [queue],
    );
    if (givenUp.length > 0)
      this.log.error(
        { queue },
        `A job was given up, because its process ended ${MOST_CRASHES} times while it ran`,
      );
  }

  private async run({ id, data }: PgBoss.Job<object>): Promise<void> {
    try {
      await this.handler(data);
    } catch (err) {
      const interrupted = this.stopping.aborted;
      if (!interrupted) this.log.error({ err, queue: this.queue, jobId: id }, 'A job failed');
      await this.boss.fail(this.queue, id, { message: messageOf(err) });
      // A shutdown is not the job's fault, so it runs again even with no retries left.
      if (interrupted) await this.boss.retry(this.queue, id);
      return;
    }
    this.ranUnrecorded.add(id);
    await this.recordEnd(id);
  }

  private async recordEnd(id: string): Promise<void> {
    await this.boss.complete(this.queue, id);
    this.ranUnrecorded.delete(id);
  }
}
