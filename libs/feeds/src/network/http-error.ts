import { STATUS_CODES } from 'node:http';
import { FeedError } from '../feed-error';
import type { HttpResponse } from './http';
import { TransientError } from './retry';
import { displayUrl } from './urls';

const LONGEST_RETRY_AFTER_MS = 300_000;

/** The error for a response with an unexpected status. It discards the body. */
export function httpErrorOf(response: HttpResponse, now: Date): FeedError {
  response.discard();
  const { status } = response;
  const source = displayUrl(response.url);
  const reason = `the server answered ${status} ${STATUS_CODES[status] ?? ''}`.trimEnd();
  if (status !== 408 && status !== 429 && status < 500) return new FeedError(source, reason, { status });
  return new TransientError(source, reason, { status, waitMs: retryAfterMs(response, now) });
}

export function retryAfterMs({ headers }: HttpResponse, now: Date): number {
  const value = headers['retry-after'] ?? '';
  const waitMs = /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - now.getTime();
  return waitMs > 0 ? Math.min(waitMs, LONGEST_RETRY_AFTER_MS) : 0;
}
