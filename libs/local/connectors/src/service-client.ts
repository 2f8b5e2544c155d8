import { type AddressRule, type HttpResponse, RequestError, sendRequest } from '@trisage/http-client';
import type { Clock, Settings } from '@trisage/server/platform';
import { asText, asTexts, at, parseJson } from '@trisage/text-streams';
import { PullError, unexpectedAnswer } from './connector';
import type { ConnectorSettings } from './entities';

const LONGEST_PULL_HOURS = 6;
const IDLE_TIMEOUT_MS = 300_000;
const MOST_THROTTLES = 20;
const MOST_RETRIES = 2;
const RETRY_SECONDS = 2;
const UNAVAILABLE = [502, 503, 504];
const LONGEST_REFUSAL_BYTES = 8_192;
const LONGEST_JSON_BYTES = 256 * 1024 * 1024;
export const USUAL_WAIT_SECONDS = 60;

/** An answer that is no success, with the start of its body. */
export interface Refused extends Pick<HttpResponse, 'status' | 'headers'> {
  text: string;
}

/** How many seconds a refusal asks us to wait. Null if it is not about a rate limit. */
export type Throttle = (refused: Refused, now: Date) => number | null;

export interface Call {
  headers?: Record<string, string>;
  /** With a body, it is a POST. */
  body?: string;
  /** A status that is an answer, and no failure. */
  allow?: number;
}

interface Options {
  clock: Clock;
  settings: Pick<Settings, 'proxies'>;
  addressRule: AddressRule;
  signal: AbortSignal;
  /** False for a test, which someone is waiting for. */
  mayWait: boolean;
  throttleOf?: Throttle;
}

export const usualThrottle: Throttle = ({ status, headers }, now) => {
  if (status !== 429) return null;
  const asked = headers['retry-after'] ?? '';
  const seconds = /^\d+$/.test(asked) ? Number(asked) : (Date.parse(asked) - now.getTime()) / 1000;
  return Number.isNaN(seconds) ? USUAL_WAIT_SECONDS : seconds;
};

/** The requests of one pull or test. It follows no redirect, and waits as long as the service asks. */
export class ServiceClient {
  private readonly followed = new Set<string>();
  private readonly origin: string;
  private readonly deadline: number;

  constructor(
    private readonly connector: ConnectorSettings,
    private readonly options: Options,
  ) {
    this.origin = new URL(connector.url).origin;
    this.deadline = options.clock.now().getTime() + LONGEST_PULL_HOURS * 3_600_000;
  }

  url(path: string, query: Record<string, string> = {}): URL {
    const url = new URL(this.connector.url + path);
    url.search = new URLSearchParams(query).toString();
    return url;
  }

  /** The credentials go to no other host, and leaving the page out would make the list look whole. */
  nextPage(link: string | null | undefined, from: URL): URL | null {
    if (!link) return null;
    const url = URL.canParse(link, from.href) ? new URL(link, from) : null;
    if (url?.origin !== this.origin)
      throw new PullError(
        `The service's next page is on another host than its URL${url ? `: ${url.origin}` : ''}.`,
      );
    if (this.followed.has(url.href)) throw new PullError("The service's pages lead in a circle.");
    this.followed.add(url.href);
    return url;
  }

  async wait(seconds: number): Promise<void> {
    this.assertInTime(seconds);
    await this.options.clock.sleep(seconds * 1000, this.options.signal);
  }

  async json(url: URL, call: Call): Promise<unknown> {
    return this.jsonOf(await this.send(url, call));
  }

  async jsonOf(response: HttpResponse): Promise<unknown> {
    const json = parseJson(await startOf(response, LONGEST_JSON_BYTES));
    if (json === undefined) throw unexpectedAnswer('whole JSON');
    return json;
  }

  async send(url: URL, call: Call): Promise<HttpResponse> {
    const { clock, mayWait, throttleOf = usualThrottle } = this.options;
    for (let [throttles, retries] = [0, 0]; ;) {
      const mayRetry = mayWait && retries < MOST_RETRIES;
      const response = await this.sendOnce(url, call).catch((error: unknown) => {
        if (mayRetry && error instanceof RequestError && error.isTransient) return null;
        throw error;
      });
      if (response) {
        const { status, headers } = response;
        // Any other success, such as 206, may be only a part.
        if (status === 200 || status === call.allow) return response;
        const text = withoutSent(call, await startOf(response, LONGEST_REFUSAL_BYTES));
        const refused = { status, headers, text };
        const seconds = throttleOf(refused, clock.now());
        if (seconds !== null) {
          if (!mayWait || ++throttles > MOST_THROTTLES)
            throw failureOf(refused, 'Its rate limit is used up.');
          await this.wait(Math.max(Math.ceil(seconds), 1));
          continue;
        }
        if (!mayRetry || !UNAVAILABLE.includes(status)) throw failureOf(refused, adviceOn(status));
      }
      await this.wait(RETRY_SECONDS * ++retries);
    }
  }

  private sendOnce(url: URL, { headers, body }: Call): Promise<HttpResponse> {
    this.assertInTime(0);
    const { settings, addressRule, signal } = this.options;
    const { ca, pinnedCertificate } = this.connector;
    return sendRequest(url, {
      proxies: settings.proxies,
      addressRule,
      signal,
      idleTimeoutMs: IDLE_TIMEOUT_MS,
      method: body === undefined ? 'GET' : 'POST',
      headers: { 'user-agent': 'Trisage', ...headers },
      body,
      // A separate sign-in host has a certificate of its own.
      ...(url.origin === this.origin && {
        ca: ca ?? undefined,
        pinnedCertificate: pinnedCertificate ?? undefined,
      }),
    });
  }

  private assertInTime(afterSeconds: number): void {
    if (this.options.clock.now().getTime() + afterSeconds * 1000 > this.deadline)
      throw new PullError(`The service would keep the pull going for more than ${LONGEST_PULL_HOURS} hours.`);
  }
}

async function startOf(response: HttpResponse, mostBytes: number): Promise<string> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of response.body()) {
    chunks.push(chunk);
    if ((length += chunk.length) > mostBytes) break;
  }
  return Buffer.concat(chunks).toString();
}

/** A refusal may quote the request, in which credentials are encoded and no longer look like the stored ones. */
function withoutSent({ headers, body }: Call, text: string): string {
  const sent = [headers?.['authorization']?.split(' ')[1], /secret=([^&]+)/.exec(body ?? '')?.[1]];
  return asTexts(sent).reduce((masked, secret) => masked.replaceAll(secret, '***'), text);
}

function adviceOn(status: number): string {
  if (status === 401) return 'The credentials are wrong or have expired.';
  if (status === 403) return 'The credentials lack a permission, or the feature is turned off.';
  return status >= 300 && status < 400 ? 'Redirects are not followed, so check the URL.' : '';
}

function failureOf({ status, text }: Refused, advice: string): PullError {
  const json = parseJson(text);
  const stated = [
    at(json, 'error_description'),
    at(json, 'error', 'message'),
    at(json, 'message'),
    at(json, 'error'),
  ];
  const words = [...stated, /<TEXT>([^<]*)/.exec(text)?.[1]].map(asText).find(Boolean);
  const sentences = [`The service answered ${status}.`, advice, words && `It said: ${words}`];
  return new PullError(sentences.filter(Boolean).join(' '), status);
}
