import type { IncomingHttpHeaders } from 'node:http';
import {
  type AddressRule,
  type HttpResponse,
  type ProxySettings,
  RequestError,
  type RequestErrorKind,
  sendRequest,
} from '@trisage/http-client';
import { Clock } from '@trisage/server/platform';

export const SEND_TIMEOUT_MS = 10_000;
const LONGEST_ANSWER_BYTES = 4096;
const LONGEST_API_ANSWER_BYTES = 16 * 1024 * 1024;

/** Fixed words, because the system's own messages quote the host. */
export const SEND_ERRORS = [
  'address_refused',
  'unresolved',
  'connection_failed',
  'timeout',
  'bad_status',
  'bad_certificate',
  'proxy_failed',
] as const;
type SendError = (typeof SEND_ERRORS)[number];

const ERROR_OF_KIND: Readonly<Record<RequestErrorKind, SendError>> = {
  address_refused: 'address_refused',
  unresolved: 'unresolved',
  certificate: 'bad_certificate',
  proxy: 'proxy_failed',
  timeout: 'timeout',
  connection: 'connection_failed',
};

export interface Message {
  url: string;
  headers: Record<string, string>;
  /** POST by default. */
  method?: 'GET' | 'POST' | 'PUT' | 'PATCH';
  /** JSON. */
  body?: string;
  /** For an API: the result then has the answer's headers and its whole body. */
  readsAll?: boolean;
}

export interface SendResult {
  /** Null after a 2xx answer. */
  error: SendError | null;
  status: number | null;
  /** The start of the answer's body. */
  answer: string;
  /** Why there was no answer. It is for the operator, since it can name the proxy. */
  reason?: string;
  /** Where the answer had a Retry-After. */
  retryAfterSeconds?: number;
  headers?: IncomingHttpHeaders;
}

/** Makes one request to a URL that a user gave. It follows no redirect, and never throws. */
export class Sender {
  constructor(
    private readonly addressRule: AddressRule,
    private readonly proxies: ProxySettings,
    private readonly timeoutMs = SEND_TIMEOUT_MS,
    private readonly clock = new Clock(),
  ) {}

  async send(message: Message, stopping?: AbortSignal): Promise<SendResult> {
    const { url, headers, method = 'POST', body, readsAll } = message;
    // One limit for the whole exchange: an idle limit would let a receiver drip bytes for ever.
    const limit = new AbortController();
    const done = new AbortController();
    const stop = (): void => limit.abort();
    this.clock.sleep(this.timeoutMs, done.signal).then(stop, () => undefined);
    stopping?.addEventListener('abort', stop);
    try {
      stopping?.throwIfAborted();
      const response = await sendRequest(new URL(url), {
        proxies: this.proxies,
        addressRule: this.addressRule,
        method,
        headers: { 'content-type': 'application/json', 'user-agent': 'Trisage-Webhooks', ...headers },
        body,
        signal: limit.signal,
      });
      const { status } = response;
      const error = status >= 200 && status < 300 ? null : 'bad_status';
      const retryAfterSeconds = Number(response.headers['retry-after']) || undefined;
      const answer = await startOf(response, readsAll ? LONGEST_API_ANSWER_BYTES : LONGEST_ANSWER_BYTES);
      return { error, status, answer, retryAfterSeconds, ...(readsAll && { headers: response.headers }) };
    } catch (error) {
      if (error instanceof RequestError)
        return { ...failure(ERROR_OF_KIND[error.kind]), reason: error.message };
      return failure(limit.signal.aborted && !stopping?.aborted ? 'timeout' : 'connection_failed');
    } finally {
      done.abort();
      stopping?.removeEventListener('abort', stop);
    }
  }
}

async function startOf(response: HttpResponse, mostBytes: number): Promise<string> {
  const chunks: Buffer[] = [];
  let length = 0;
  try {
    for await (const chunk of response.body()) {
      chunks.push(chunk);
      if ((length += chunk.length) >= mostBytes) break;
    }
  } catch {
    // The status has already decided the outcome.
  }
  return Buffer.concat(chunks).toString('utf8', 0, mostBytes);
}

function failure(error: SendError): SendResult {
  return { error, status: null, answer: '' };
}
