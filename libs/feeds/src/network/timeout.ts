import { FeedError } from '../feed-error';
import type { NetworkOptions } from './network-options';

export interface TimeoutOptions extends NetworkOptions {
  /** Throws if a wait of this length would end after the timeout. */
  assertCanWait?(ms: number): void;
}

/** Runs `work` under a time limit. A wait that would end too late fails at once, rather than at the limit. */
export async function withTimeout<T>(
  source: string,
  timeoutMs: number,
  options: NetworkOptions,
  work: (options: TimeoutOptions) => Promise<T>,
): Promise<T> {
  const deadline = options.now().getTime() + timeoutMs;
  const timeoutError = new FeedError(source, `no answer could be had within ${timeoutMs / 1000} s`);
  const expiry = new AbortController();
  const timer = setTimeout(() => expiry.abort(timeoutError), timeoutMs);
  const signal = options.signal ? AbortSignal.any([options.signal, expiry.signal]) : expiry.signal;

  function assertCanWait(ms: number): void {
    if (options.now().getTime() + ms > deadline) throw timeoutError;
  }

  async function sleep(ms: number): Promise<void> {
    assertCanWait(ms);
    await options.sleep(ms, signal);
  }

  try {
    return await work({ ...options, now: () => options.now(), sleep, signal, assertCanWait });
  } catch (error) {
    signal.throwIfAborted();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}
