import {
  type AddressRule,
  type HttpResponse,
  type ProxySettings,
  RequestError,
  type RequestErrorKind,
  sendRequest,
} from '@trisage/http-client';

export const SEND_TIMEOUT_MS = 10_000;
const LONGEST_ANSWER_BYTES = 4096;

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
  /** JSON. */
  body: string;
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
}

/** Makes one attempt to POST to a URL that a user gave. It follows no redirect, and never throws. */
export class Sender {
  constructor(
    private readonly addressRule: AddressRule,
    private readonly proxies: ProxySettings,
    private readonly timeoutMs = SEND_TIMEOUT_MS,
  ) {}

  async send({ url, headers, body }: Message, stopping?: AbortSignal): Promise<SendResult> {
    // One limit for the whole exchange: an idle limit would let a receiver drip bytes for ever.
    const limit = new AbortController();
    const timer = setTimeout(() => limit.abort(), this.timeoutMs);
    const stop = (): void => limit.abort();
    stopping?.addEventListener('abort', stop);
    try {
      stopping?.throwIfAborted();
      const response = await sendRequest(new URL(url), {
        proxies: this.proxies,
        addressRule: this.addressRule,
        method: 'POST',
        headers: { 'content-type': 'application/json', 'user-agent': 'Trisage-Webhooks', ...headers },
        body,
        signal: limit.signal,
      });
      const { status } = response;
      const error = status >= 200 && status < 300 ? null : 'bad_status';
      const retryAfterSeconds = Number(response.headers['retry-after']) || undefined;
      return { error, status, answer: await startOf(response), retryAfterSeconds };
    } catch (error) {
      if (error instanceof RequestError)
        return { ...failure(ERROR_OF_KIND[error.kind]), reason: error.message };
      return failure(limit.signal.aborted && !stopping?.aborted ? 'timeout' : 'connection_failed');
    } finally {
      clearTimeout(timer);
      stopping?.removeEventListener('abort', stop);
    }
  }
}

async function startOf(response: HttpResponse): Promise<string> {
  let start = Buffer.alloc(0);
  try {
    for await (const chunk of response.body()) {
      start = Buffer.concat([start, chunk]);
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
