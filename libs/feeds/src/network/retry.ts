import { FeedError } from '../feed-error';
import type { NetworkOptions } from './network-options';

const DEFAULT_ATTEMPTS = 5;
const FIRST_BACKOFF_MS = 2_000;
const LONGEST_BACKOFF_MS = 60_000;

/** A failure that may pass: a time-out, a cut connection, a rate limit or an overloaded server. */
export class TransientError extends FeedError {
  /** The least that the server wants us to wait. */
  readonly waitMs: number;

  constructor(source: string, reason: string, details: { status?: number; waitMs?: number } = {}) {
    super(source, reason, details);
    this.waitMs = details.waitMs ?? 0;
  }
}

export async function withRetries<T>(options: NetworkOptions, attempt: () => Promise<T>): Promise<T> {
  const attempts = options.attempts ?? DEFAULT_ATTEMPTS;
  for (let made = 1; ; made++) {
    options.signal?.throwIfAborted();
    try {
      return await attempt();
    } catch (error) {
      options.signal?.throwIfAborted();
      if (!(error instanceof TransientError)) throw error;
      if (made >= attempts) {
        const reason = made > 1 ? `${error.reason} (tried ${made} times)` : error.reason;
        throw new FeedError(error.source, reason, { status: error.status });
      }
      const backoffMs = Math.min(FIRST_BACKOFF_MS * 2 ** (made - 1), LONGEST_BACKOFF_MS);
      await options.sleep(Math.max(backoffMs, error.waitMs), options.signal);
    }
  }
}
