import { CONNECTION_CUT } from '@trisage/http-client';
import type { SendResult } from '@trisage/server/delivery';
import { type Destination, shortened } from '../destinations/destination';
import { ticketReferenceIn } from '../destinations/tickets';
import { type RemoteTicket, TrackerError, unexpectedAnswer } from '../tickets/trackers/tracker';

/** The wait after each failure. */
const RETRY_DELAYS_MS = [60_000, 600_000, 3_600_000, 21_600_000];
const LONGEST_RETRY_AFTER_MS = 3_600_000;

export const CAUSES: Readonly<Record<NonNullable<SendResult['error']>, string>> = {
  address_refused: 'The URL leads to an address that is not allowed.',
  unresolved: 'The host name could not be resolved.',
  connection_failed: 'The connection failed.',
  timeout: 'The receiver did not answer in time.',
  bad_status: 'The receiver refused it.',
  bad_certificate: 'The certificate was refused.',
  proxy_failed: 'The proxy did not pass it on.',
};

export interface Outcome {
  statusCode: number | null;
  /** Null when it was delivered. */
  error: string | null;
  reference: string | null;
  /** Null when there is to be no other attempt. */
  retryInMs: number | null;
  /** The receiver says that the URL is dead. */
  isGone: boolean;
}

const NO_RETRY = { statusCode: null, reference: null, retryInMs: null, isGone: false };

export const UNREADABLE_URL =
  'Its URL cannot be read, since TRISAGE_SECRET_KEY has changed. Enter the URL again.';
export const UNREADABLE: Outcome = { ...NO_RETRY, error: UNREADABLE_URL };

const MAYBE_MADE = 'It may have made the ticket, so look before you retry.';
const GATEWAY_ERRORS = [502, 504];

/** Of a test ticket. */
export function outcomeOfCreation(result: RemoteTicket | TrackerError): Outcome {
  if (!(result instanceof TrackerError)) return { ...NO_RETRY, error: null, reference: result.key };
  const { status = null, reason } = result.details;
  return {
    ...NO_RETRY,
    statusCode: status,
    error: reason ? `It was not delivered: ${reason}.` : result.message,
  };
}

export function outcomeOf(
  result: SendResult,
  { kind, goneAfter = [] }: Destination,
  earlierAttempts: number,
  needsKey = false,
): Outcome {
  const { error, status, answer, reason, retryAfterSeconds } = result;
  const final = { ...NO_RETRY, statusCode: status };
  const reference = kind === 'tickets' ? ticketReferenceIn(answer) : null;
  if (!error && kind === 'tickets' && !reference && (needsKey || /^\s*<(!doctype html|html)/i.test(answer)))
    return { ...final, error: unexpectedAnswer("ticket's key").message };
  if (!error) return { ...final, error: null, reference };
  const isAnswerLost =
    error === 'timeout' || GATEWAY_ERRORS.includes(status ?? 0) || reason === CONNECTION_CUT;
  if (isAnswerLost && kind === 'tickets')
    return { ...final, error: `${CAUSES[status ? 'timeout' : error]} ${MAYBE_MADE}` };
  if (goneAfter.includes(status ?? 0))
    return {
      ...final,
      isGone: true,
      error: 'The receiver no longer has this URL, so the webhook was turned off.',
    };

  const isFinal = kind !== 'machine' && status !== null && status < 500 && ![408, 429].includes(status);
  const usualWait = isFinal ? undefined : RETRY_DELAYS_MS[earlierAttempts];
  const askedWait =
    retryAfterSeconds && Math.min(Math.max(retryAfterSeconds, 1) * 1000, LONGEST_RETRY_AFTER_MS);
  return {
    ...final,
    error: shortened(reason ? `It was not delivered: ${reason}.` : `${CAUSES[error]} ${answer}`, 300),
    retryInMs: usualWait ? askedWait || usualWait : null,
  };
}
