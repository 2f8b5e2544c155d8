export interface PoolOptions {
  size: number;
  /** How long to wait for a place. With 0, the default, there is no queue. */
  waitMs?: number;
  longestQueue?: number;
}

/** Gives the place back. Calling it again does nothing. */
export type Release = () => void;

/** Lets a bounded number of things run at once, in the order that they asked. */
export class Pool {
  private taken = 0;
  private readonly queue = new Set<(release: Release | null) => void>();

  constructor(private readonly options: PoolOptions) {}

  get inUse(): number {
    return this.taken;
  }

  /** Null when the queue is full, the wait runs out, or the signal aborts first. */
  async acquire(signal?: AbortSignal): Promise<Release | null> {
    const { size, waitMs = 0, longestQueue = Infinity } = this.options;
    if (signal?.aborted) return null;
    if (this.taken < size) return this.take();
    if (waitMs === 0 || this.queue.size >= longestQueue) return null;
    return new Promise((resolve) => {
      const giveUp = (): void => answer(null);
      const timer = setTimeout(giveUp, waitMs);
      const answer = (release: Release | null): void => {
        clearTimeout(timer);
        signal?.removeEventListener('abort', giveUp);
        this.queue.delete(answer);
        resolve(release);
      };
      signal?.addEventListener('abort', giveUp);
      this.queue.add(answer);
    });
  }

  private take(): Release {
    this.taken++;
    let isHeld = true;
    return () => {
      if (!isHeld) return;
      isHeld = false;
      this.taken--;
      const [next] = this.queue;
      next?.(this.take());
    };
  }
}
