import { setTimeout as delay } from 'node:timers/promises';
import type { Database } from './database/database';
import type { Platform } from './platform';

const POLL_MS = 5_000;
const READER_TIMEOUT_MS = 3_000;

interface FollowerOptions {
  /** For the log: "The board could not be published". */
  failure: string;
  everyMs?: number;
  /** With a lock, one process at a time applies changes. */
  lock?: string;
  /** For work that takes minutes: leave it to the lock's holder instead of waiting. */
  skipIfLocked?: boolean;
}

/** Polls a log or a revision, whichever process wrote it, and applies what is new. Nest starts and stops a provider. */
export abstract class Follower<Lag = unknown> {
  protected readonly signal: AbortSignal;
  private readonly stopped = new AbortController();
  private readonly dependents: Follower[] = [];
  private upstream: Follower | undefined;
  private running: Promise<void> | null = null;
  private runningSince = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    protected readonly platform: Platform,
    private readonly options: FollowerOptions,
  ) {
    this.signal = AbortSignal.any([platform.stopping, this.stopped.signal]);
  }

  /** Compares the stored position with the one that the source publishes. Null when there is nothing to do. */
  protected abstract lag(): Promise<Lag | null>;

  /** Does the work, and stores the new position. */
  protected abstract apply(lag: Lag, signal: AbortSignal): Promise<void>;

  onApplicationBootstrap(): void {
    if (this.upstream) return;
    this.timer = setInterval(() => void this.poll(), this.options.everyMs ?? POLL_MS).unref();
    void this.poll();
  }

  async onModuleDestroy(): Promise<void> {
    clearInterval(this.timer);
    this.stopped.abort();
    await this.running;
  }

  /** It then runs after each pass of this one, in place of its own timer. */
  addDependent(dependent: Follower): void {
    dependent.upstream = this;
    this.dependents.push(dependent);
  }

  /** How readers get the database: a small change shows at once, but a long pass does not hold them up. */
  async whenCurrent(): Promise<Database> {
    if (this.upstream) return this.upstream.whenCurrent();
    if (!this.running || performance.now() - this.runningSince <= READER_TIMEOUT_MS) {
      const done = new AbortController();
      const timeout = delay(READER_TIMEOUT_MS, undefined, { signal: done.signal }).catch(() => undefined);
      // A pass that is under way may have begun before the latest change.
      await Promise.race([Promise.resolve(this.running).then(() => this.poll()), timeout]);
      done.abort();
    }
    return this.platform.database;
  }

  whileLocked<T>(work: () => Promise<T>): Promise<T> {
    const { lock } = this.options;
    return lock ? this.platform.database.withLock(lock, work) : work();
  }

  protected async catchUp(signal = this.signal): Promise<void> {
    const lag = await this.lag();
    if (lag !== null) await this.apply(lag, signal);
  }

  private async poll(): Promise<void> {
    const { signal } = this;
    if (this.running || signal.aborted) return this.running ?? undefined;
    this.runningSince = performance.now();
    this.running = this.pass()
      .then(async () => void (await Promise.all(this.dependents.map((dependent) => dependent.poll()))))
      .catch((err: unknown) => {
        if (!signal.aborted)
          this.platform.log.error({ err }, `${this.options.failure}; it will be tried again`);
      })
      .finally(() => (this.running = null));
    return this.running;
  }

  private async pass(): Promise<void> {
    const { lock, skipIfLocked } = this.options;
    if (!lock) return this.catchUp();
    // The lag is read again under the lock, since another process may just have done the work.
    if ((await this.lag()) === null) return;
    if (!skipIfLocked) return this.whileLocked(() => this.catchUp());
    const held = await this.platform.database.tryLock(lock);
    if (held)
      await this.catchUp(AbortSignal.any([this.signal, held.lost ?? this.signal])).finally(() =>
        held.release(),
      );
  }
}
