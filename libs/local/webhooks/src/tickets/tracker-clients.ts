import { Injectable } from '@nestjs/common';
import { AddressGuard, SEND_TIMEOUT_MS, Sender, type SendResult } from '@trisage/server/delivery';
import { Platform } from '@trisage/server/platform';
import { CAUSES, UNREADABLE_URL } from '../delivery/outcome';
import { DESTINATIONS } from '../destinations';
import { shortened } from '../destinations/destination';
import type { StoredWebhook } from '../entities';
import { apiUrlOf, TRACKERS } from './trackers';
import { type Tracker, type TrackerCall, TrackerError, unexpectedAnswer } from './trackers/tracker';

const NEVER_SENT: readonly SendResult['error'][] = ['address_refused', 'unresolved', 'bad_certificate'];
const [SHORTEST_WAIT_MS, LONGEST_WAIT_MS] = [60_000, 3_600_000];

/** Connects a webhook to its tracker's API, under the address rules of any delivery. */
@Injectable()
export class TrackerClients {
  constructor(
    private readonly platform: Platform,
    private readonly guard: AddressGuard,
  ) {}

  open(webhook: StoredWebhook): Tracker {
    const { id: webhookId, type, secrets } = webhook;
    const kind = TRACKERS[type];
    if (!secrets || !kind) throw new TrackerError(UNREADABLE_URL, { isRefusal: true });
    const { settings, clock, log } = this.platform;
    const sender = new Sender(this.guard, settings.proxies, SEND_TIMEOUT_MS, clock);
    const { headers = {} } = DESTINATIONS[type].request?.(secrets, { id: '', body: '' }, clock.now()) ?? {};
    const call: TrackerCall = async (method, url, body) => {
      const result = await sender.send({
        method,
        url,
        headers,
        body: body && JSON.stringify(body),
        readsAll: true,
      });
      const { status, error, reason } = result;
      log[method === 'GET' && !error ? 'debug' : 'info'](
        { webhookId, method, status, error, reason },
        'Tracker call',
      );
      if (error) throw failureOf(result, CAUSES[error], clock.now());
      return jsonOf(result.answer);
    };
    return new kind.Client({ ...webhook, url: apiUrlOf(secrets.url) }, call);
  }
}

function jsonOf<Answer>(answer: string): Partial<Answer> {
  try {
    return Object(JSON.parse(answer || '{}')) as Partial<Answer>;
  } catch {
    throw unexpectedAnswer('JSON');
  }
}

function failureOf(result: SendResult, cause: string, now: Date): TrackerError {
  const { error, status, answer, reason } = result;
  const retryAfterMs = rateLimitOf(result, now);
  const isRejected = status !== null && status >= 400 && status < 500 && status !== 408;
  const words = answer.trimStart().startsWith('<') ? '' : answer.slice(0, 1_000);
  return new TrackerError(shortened(status ? `The tracker answered ${status}. ${words}` : cause, 400), {
    ...{ status, answer, reason, retryAfterMs },
    hadNoEffect: isRejected || NEVER_SENT.includes(error),
    isRefusal: isRejected && status !== 409 && retryAfterMs === undefined,
  });
}

/** GitHub also limits with 403, and may give only the time at which its quota returns. */
function rateLimitOf(
  { status, answer, headers, retryAfterSeconds }: SendResult,
  now: Date,
): number | undefined {
  const isSpent = headers?.['x-ratelimit-remaining'] === '0';
  const isLimited = status === 429 || (status === 403 && (isSpent || /rate limit/i.test(answer)));
  if (!isLimited && !retryAfterSeconds) return undefined;
  const untilReset = isSpent ? Number(headers['x-ratelimit-reset']) * 1000 - now.getTime() : 0;
  const askedMs = retryAfterSeconds ? retryAfterSeconds * 1000 : untilReset || SHORTEST_WAIT_MS;
  return Math.min(Math.max(askedMs, 1_000), LONGEST_WAIT_MS);
}
