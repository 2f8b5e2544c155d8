import { request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { isIP, type LookupFunction } from 'node:net';
import type { AddressGuard } from './address-guard';

export const SEND_TIMEOUT_MS = 10_000;
const LONGEST_ANSWER_BYTES = 4096;

/** Fixed words, because the system's own messages quote the host. */
export const SEND_ERRORS = [
  'address_refused',
  'unresolved',
  'connection_failed',
  'timeout',
  'bad_status',
] as const;
type SendError = (typeof SEND_ERRORS)[number];

export interface Message {
  url: string;
  headers: Record<string, string>;
  /** JSON. */
  body: string;
}

export interface SendResult {
  /** Null after a 2xx answer. */
  error: SendError | null;
  status: number | null;
  /** The start of the answer's body. */
  answer: string;
  /** Where the answer had a Retry-After. */
  retryAfterSeconds?: number;
}

/** Makes one attempt to POST to a URL that a user gave. It follows no redirect, and never throws. */
export class Sender {
  constructor(
    private readonly guard: AddressGuard,
    private readonly timeoutMs = SEND_TIMEOUT_MS,
  ) {}

  async send({ url, headers, body }: Message, stopping?: AbortSignal): Promise<SendResult> {
    const target = await this.guard.check(url);
    if (target.verdict === 'refused') return failure('address_refused');
    if (target.verdict === 'unresolved') return failure('unresolved');

    const request = target.url.protocol === 'https:' ? httpsRequest : httpRequest;
    let timer: NodeJS.Timeout | undefined;
    let timedOut = false;
    try {
      const response = await new Promise<IncomingMessage>((resolve, reject) => {
        const outgoing = request(target.url, {
          method: 'POST',
          headers: { 'content-type': 'application/json', 'user-agent': 'Trisage-Webhooks', ...headers },
          // A pooled connection could lead to an address that this send did not check.
          agent: false,
          lookup: pinnedTo(target.addresses),
          signal: stopping,
        });
        // One limit for the whole exchange: an idle limit would let a receiver drip bytes for ever.
        timer = setTimeout(() => {
          timedOut = true;
          outgoing.destroy();
        }, this.timeoutMs);
        // An answer that switches protocols closes the request with neither a response nor an error.
        outgoing.on('response', resolve).on('error', reject).on('close', reject).end(body);
      });
      const status = response.statusCode ?? 0;
      const error = status >= 200 && status < 300 ? null : 'bad_status';
      const retryAfterSeconds = Number(response.headers['retry-after']) || undefined;
      return { error, status, answer: await startOf(response), retryAfterSeconds };
    } catch {
      return failure(timedOut ? 'timeout' : 'connection_failed');
    } finally {
      clearTimeout(timer);
    }
  }
}

/** Asking DNS again could give another answer. TLS and the Host header still go by the name. */
function pinnedTo(addresses: string[]): LookupFunction {
  const all = addresses.map((address) => ({ address, family: isIP(address) }));
  return (_host, options, done) =>
    // Later, as a real look-up is: the socket has no error listener yet.
    void setImmediate(() =>
      options.all ? done(null, all) : done(null, all[0]?.address ?? '', all[0]?.family),
    );
}

async function startOf(response: IncomingMessage): Promise<string> {
  let start = Buffer.alloc(0);
  try {
    for await (const chunk of response) {
      start = Buffer.concat([start, chunk as Buffer]);
      if (start.length >= LONGEST_ANSWER_BYTES) break;
    }
  } catch {
    // The status has already decided the outcome.
  }
  return start.toString('utf8', 0, LONGEST_ANSWER_BYTES);
}

function failure(error: SendError): SendResult {
  return { error, status: null, answer: '' };
}
