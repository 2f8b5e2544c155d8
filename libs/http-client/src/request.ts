import type { IncomingHttpHeaders } from 'node:http';
import { isIP, type LookupFunction } from 'node:net';
import { unescape } from 'node:querystring';
import { PassThrough, type Readable } from 'node:stream';
import { TextDecoder } from 'node:util';
import type { Dispatcher } from 'undici';
import { isLoopback, proxyFor, type ProxySettings } from './proxies';
import { RequestError, toRequestError } from './request-error';
import { tlsOptionsOf, type Trust, withOwnAdvice } from './trust';

const DEFAULT_IDLE_TIMEOUT_MS = 120_000;
const CONNECT_TIMEOUT_MS = 30_000;
/** Node's own 250 ms for each of a host's addresses is less than a round trip to a distant server. */
const ADDRESS_TIMEOUT_MS = 2_500;

/** Decides where a URL that a user gave may lead. */
export interface AddressRule {
  /** The host's addresses, which are none if it does not resolve. Null refuses the URL. */
  addressesOf(url: URL): Promise<string[] | null>;
}

export interface RequestOptions extends Trust {
  proxies: ProxySettings;
  method?: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  headers?: Record<string, string>;
  /** A function gives a new stream for each time that the request is sent. */
  body?: string | (() => Readable);
  /** A direct connection goes only to the addresses that it gave. A proxy looks the name up for itself. */
  addressRule?: AddressRule;
  /** How long the server may stay silent: two minutes by default, and for ever with 0. */
  idleTimeoutMs?: number;
  /** Ends the request or its body, which then fails with the signal's reason. */
  signal?: AbortSignal;
}

/** Read its body or discard it, which closes the connection. */
export interface HttpResponse {
  status: number;
  headers: IncomingHttpHeaders;
  /** As it was sent. If it breaks off, all that arrived comes before the error. */
  body(): AsyncIterable<Buffer>;
  text(): Promise<string>;
  discard(): void;
}

/**
 * One request, on a connection of its own, since a pooled one could lead to an address that was not checked.
 * It follows no redirect, and fails with a `RequestError`.
 */
export async function sendRequest(url: URL, options: RequestOptions): Promise<HttpResponse> {
  const { method = 'GET', body, signal, idleTimeoutMs = DEFAULT_IDLE_TIMEOUT_MS } = options;
  const proxy = proxyFor(url, options.proxies);
  const addresses = await options.addressRule?.addressesOf(url);
  if (addresses === null) throw new RequestError('address_refused', 'its address is not allowed');
  // Behind a proxy, outside names often resolve only there.
  if (addresses?.length === 0 && !proxy) throw new RequestError('unresolved', 'the host name is unknown');

  const closing = new AbortController();
  const dispatcher = await dispatcherFor(url, { proxy, addresses, trust: options, closed: closing.signal });
  const close = (): void => {
    signal?.removeEventListener('abort', close);
    void dispatcher.destroy();
    closing.abort();
  };
  const explain = (error: unknown): unknown =>
    signal?.aborted ? signal.reason : withOwnAdvice(toRequestError(error, proxy, idleTimeoutMs), options);
  signal?.addEventListener('abort', close);
  try {
    signal?.throwIfAborted();
    const answer = await dispatcher.request({
      origin: url.origin,
      path: url.pathname + url.search,
      method,
      headers: { ...credentialsOf(url), ...options.headers },
      body: typeof body === 'function' ? body() : body,
      headersTimeout: idleTimeoutMs,
      bodyTimeout: idleTimeoutMs,
    });
    return responseOf(answer, close, explain);
  } catch (error) {
    close();
    throw explain(error);
  }
}

interface Route {
  proxy: URL | null;
  addresses?: string[];
  trust: Trust;
  /** Also ends a socket that is still connecting, which undici would wait for. */
  closed: AbortSignal;
}

async function dispatcherFor(url: URL, { proxy, addresses, trust, closed }: Route): Promise<Dispatcher> {
  // Loaded on demand: it takes longer to load than a small command takes to run.
  const { Agent, ProxyAgent } = await import('undici');
  const tls = tlsOptionsOf(trust);
  const socket = {
    signal: closed,
    timeout: CONNECT_TIMEOUT_MS,
    // Windows takes seconds to refuse ::1, where a server on `localhost` often does not listen.
    ...(!isLoopback(proxy ?? url) && { autoSelectFamilyAttemptTimeout: ADDRESS_TIMEOUT_MS }),
  };
  if (!proxy) return new Agent({ connect: { ...socket, ...tls, lookup: addresses && pinnedTo(addresses) } });
  return new ProxyAgent({
    uri: proxy.origin,
    token: credentialsOf(proxy).authorization,
    // Most proxies allow a tunnel only to port 443.
    proxyTunnel: false,
    proxyTls: socket,
    requestTls: { ...socket, ...tls },
  });
}

function responseOf(
  { statusCode, headers, body: source }: Dispatcher.ResponseData,
  close: () => void,
  explain: (error: unknown) => unknown,
): HttpResponse {
  const received = bufferedCopy(source);
  async function* body(): AsyncIterable<Buffer> {
    try {
      yield* received;
      if (!source.readableEnded) throw source.errored;
    } catch (error) {
      throw explain(error);
    } finally {
      close();
    }
  }
  async function text(): Promise<string> {
    const chunks: Buffer[] = [];
    for await (const chunk of body()) chunks.push(chunk);
    return new TextDecoder().decode(Buffer.concat(chunks));
  }
  const joined = Object.entries(headers).map(([name, value]) => [
    name,
    name === 'set-cookie' ? [value].flat() : [value].flat().join(', '),
  ]);
  const single = Object.fromEntries(joined) as IncomingHttpHeaders;
  return { status: statusCode, headers: single, body, text, discard: close };
}

/** A stream that fails drops its buffered bytes. This copy keeps them, so that a download can resume after them. */
function bufferedCopy(source: Readable): Readable {
  const copy = source.pipe(new PassThrough());
  source.on('error', () => copy.end());
  return copy;
}

function credentialsOf({ username, password }: URL): { authorization?: string } {
  if (!username && !password) return {};
  return { authorization: `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString('base64')}` };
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
