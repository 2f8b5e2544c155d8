import { MAX_REDIRECTS, redirectOf, RequestError, sendRequest } from '@trisage/http-client';
import type { IncomingHttpHeaders } from 'node:http';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { codeOf, explain, FeedError } from '../feed-error';
import type { NetworkOptions } from './network-options';
import { TransientError } from './retry';
import { displayUrl, isWebUrl } from './urls';

// NVD can take over a minute to start its reply.
const DEFAULT_IDLE_TIMEOUT_MS = 120_000;

/** One version of a file. */
export interface FileVersion {
  etag: string;
  /** Where the redirects ended: a tag means nothing for another file. */
  servedFrom: string;
}

export interface HttpRequest {
  url: URL;
  headers?: Record<string, string>;
  /** Sent to the origin of `url` only, wherever redirects lead. */
  secretHeaders?: Record<string, string>;
  /** The answer is 304 if this is still the latest. */
  held?: FileVersion;
}

export interface HttpResponse {
  /** Where the redirects ended. */
  url: URL;
  status: number;
  headers: IncomingHttpHeaders;
  /** The body had a `Content-Encoding`, so its length and ranges do not count the bytes that `body` gives. */
  encoded: boolean;
  body(): AsyncIterable<Buffer>;
  discard(): void;
}

/** One GET, with its redirects. */
export async function get(request: HttpRequest, options: NetworkOptions): Promise<HttpResponse> {
  let url = request.url;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const secrets = url.origin === request.url.origin ? request.secretHeaders : {};
    const condition = request.held?.servedFrom === displayUrl(url) && { 'if-none-match': request.held.etag };
    await options.pacer?.waitForTurn(url, options);
    const response = await send(
      url,
      { 'user-agent': 'trisage', ...request.headers, ...condition, ...secrets },
      options,
    );
    const location = redirectOf(response);
    if (!location) return response;
    response.discard();
    url = redirectTarget(url, location);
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

async function send(
  url: URL,
  headers: Record<string, string>,
  options: NetworkOptions,
): Promise<HttpResponse> {
  const { signal, proxies = {}, idleTimeoutMs = DEFAULT_IDLE_TIMEOUT_MS } = options;
  const response = await sendRequest(url, { proxies, headers, signal, idleTimeoutMs }).catch(
    (error: unknown) => {
      throw failureOf(url, error);
    },
  );
  const encoding = response.headers['content-encoding']?.toLowerCase() || 'identity';

  async function* body(): AsyncIterable<Buffer> {
    try {
      if (encoding === 'identity') yield* response.body();
      // A failure of either stream surfaces when the last one is read.
      else if (/^(x-)?gzip$/.test(encoding)) yield* pipeline(response.body(), createGunzip(), () => {});
      else throw new Error(`the reply has the encoding "${encoding}", which was not asked for`);
    } catch (error) {
      throw failureOf(url, error);
    } finally {
      response.discard();
    }
  }

  const { status, discard } = response;
  return { url, status, headers: response.headers, encoded: encoding !== 'identity', body, discard };
}

function failureOf(url: URL, error: unknown): FeedError {
  const isTransient = error instanceof RequestError ? error.isTransient : codeOf(error) === 'Z_BUF_ERROR';
  return new (isTransient ? TransientError : FeedError)(displayUrl(url), explain(error));
}
