import { setTimeout as delay } from 'node:timers/promises';
import type { Platform } from './platform';

const POLL_MS = 5_000;
const READER_PATIENCE_MS = 3_000;

/** Repeats a pass that brings something up to the database, whichever process changed that. */
export class Follower {
  private readonly stopped = new AbortController();
  private readonly signal: AbortSignal;
  private running: Promise<void> | null = null;
  private runningSince = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly platform: Platform,
    /** For the log: "The board could not be published". */
    private readonly failure: string,
    private readonly pass: (signal: AbortSignal) => Promise<void>,
  ) {
    this.signal = AbortSignal.any([platform.stopping, this.stopped.signal]);
  }

  start(everyMs = POLL_MS): void {
    this.timer = setInterval(() => void this.catchUp(), everyMs).unref();
    void this.catchUp();
  }

  async stop(): Promise<void> {
    clearInterval(this.timer);
    this.stopped.abort();
    await this.running;
  }

  /** For readers: a small sync that has just ended shows at once, but a long pass does not hold them up. */
  async catchUpBriefly(): Promise<void> {
    if (this.running && performance.now() - this.runningSince > READER_PATIENCE_MS) return;
    const done = new AbortController();
    const patience = delay(READER_PATIENCE_MS, undefined, { signal: done.signal }).catch(() => undefined);
    // A pass that is under way may have begun before the latest sync.
    const caughtUp = (this.running ?? Promise.resolve()).then(() => this.catchUp());
    await Promise.race([caughtUp, patience]);
    done.abort();
  }

  private async catchUp(): Promise<void> {
    const { signal } = this;
    if (this.running || signal.aborted) return this.running ?? undefined;
    this.runningSince = performance.now();
    this.running = this.pass(signal)
      .catch((err: unknown) => {
        if (!signal.aborted) this.platform.log.error({ err }, `${this.failure}; it will be tried again`);
      })
      .finally(() => (this.running = null));
    return this.running;
  }
}
