import * as http from 'node:http';
import * as https from 'node:https';
import { PassThrough, pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { codeOf, explain, FeedError } from '../feed-error';
import type { NetworkOptions } from './network-options';
import { TransientError } from './retry';
import { displayUrl, isWebUrl } from './urls';

// NVD can take over a minute to start its reply.
const DEFAULT_IDLE_TIMEOUT_MS = 120_000;
const MAX_REDIRECTS = 10;
const REDIRECT_STATUSES = new Set([301, 302, 303, 307, 308]);
const TRANSIENT_CODES = new Set(['ECONNRESET', 'ECONNABORTED', 'EPIPE', 'ETIMEDOUT', 'Z_BUF_ERROR']);

export interface HttpRequest {
  url: URL;
  headers?: Record<string, string>;
  /** Sent to the origin of `url` only, wherever redirects lead. */
  secretHeaders?: Record<string, string>;
}

export interface HttpResponse {
  /** Where the redirects ended. */
  url: URL;
  status: number;
  headers: http.IncomingHttpHeaders;
  /** The body had a `Content-Encoding`, so its length and ranges do not count the bytes that `body` gives. */
  encoded: boolean;
  body(): AsyncIterable<Buffer>;
  discard(): void;
}

/**
 * One GET, with its redirects. It uses `node:http` because `fetch` refuses a URL with a password, as
 * private mirrors have, and offers no limit on silence.
 */
export async function get(request: HttpRequest, options: NetworkOptions): Promise<HttpResponse> {
  let url = request.url;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const secrets = url.origin === request.url.origin ? request.secretHeaders : {};
    const response = await send(url, { 'user-agent': 'trisage', ...request.headers, ...secrets }, options);
    if (!REDIRECT_STATUSES.has(response.status) || !response.headers.location) return response;
    response.discard();
    url = redirectTarget(url, response.headers.location);
  }
  throw new FeedError(displayUrl(request.url), `it redirects more than ${MAX_REDIRECTS} times`);
}

function redirectTarget(from: URL, location: string): URL {
  const target = URL.canParse(location, from.href) ? new URL(location, from) : null;
  if (!target || !isWebUrl(target)) {
    throw new FeedError(displayUrl(from), 'it redirects to something that is not an http or https URL');
  }
  if (from.protocol === 'https:' && target.protocol === 'http:') {
    throw new FeedError(displayUrl(from), `it redirects to ${displayUrl(target)}, which is not encrypted`);
  }
  if (target.origin === from.origin && !target.username) {
    target.username = from.username;
    target.password = from.password;
  }
  return target;
}

function send(url: URL, headers: Record<string, string>, options: NetworkOptions): Promise<HttpResponse> {
  const { signal, idleTimeoutMs: timeout = DEFAULT_IDLE_TIMEOUT_MS } = options;
  const source = displayUrl(url);
  let timedOut = false;

  function toFeedError(error: unknown): FeedError {
    if (timedOut) return new TransientError(source, `the server sent nothing for ${timeout / 1000} s`);
    if (TRANSIENT_CODES.has(codeOf(error) ?? '')) return new TransientError(source, explain(error));
    return new FeedError(source, explain(error));
  }

  async function* bodyOf(message: http.IncomingMessage, received: Readable): AsyncIterable<Buffer> {
    const encoding = encodingOf(message);
    try {
      if (encoding === 'identity') yield* received;
      // A failure of either stream surfaces when the last one is read.
      else if (/^(x-)?gzip$/.test(encoding)) yield* pipeline(received, createGunzip(), () => {});
      else throw new Error(`the reply has the encoding "${encoding}", which was not asked for`);
      if (!message.readableEnded) throw message.errored ?? new Error('the reply ended early');
    } catch (error) {
      throw toFeedError(error);
    } finally {
      message.destroy();
    }
  }

  return new Promise<HttpResponse>((resolve, reject) => {
    const client = url.protocol === 'https:' ? https : http;
    const request = client.get(url, { headers, signal, timeout }, (message) => {
      const received = bufferedCopy(message);
      resolve({
        url,
        status: message.statusCode ?? 0,
        headers: message.headers,
        encoded: encodingOf(message) !== 'identity',
        body: () => bodyOf(message, received),
        discard: () => message.destroy(),
      });
    });
    request.on('error', reject);
    request.on('timeout', () => {
      timedOut = true;
      request.destroy();
    });
  }).catch((error: unknown) => Promise.reject(toFeedError(error)));
}

function encodingOf({ headers }: http.IncomingMessage): string {
  return headers['content-encoding']?.toLowerCase() || 'identity';
}

/** An aborted response drops its buffered bytes. This copy keeps them, so that the download can resume after them. */
function bufferedCopy(message: http.IncomingMessage): Readable {
  const copy = message.pipe(new PassThrough());
  message.on('close', () => copy.end());
  return copy;
}
