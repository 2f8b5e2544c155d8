import { type HttpResponse, type ProxySettings, RequestError, sendWithinServer } from '@trisage/http-client';
import { parseJson } from '@trisage/text-streams';

interface Answer extends Pick<HttpResponse, 'status' | 'headers'> {
  body: unknown;
}

const ADVICE: Readonly<Record<number, string>> = {
  401: 'Check the key.',
  403: 'Check the key, and what it may read.',
  404: "Give the server's address without /api.",
};

/** Reads another tool's API. Every address is built here, and none is taken from an answer, so the key stays with its server. */
export class SourceApi {
  constructor(
    private readonly name: string,
    private readonly baseUrl: string,
    private readonly request: {
      headers: Record<string, string>;
      proxies: ProxySettings;
      signal: AbortSignal;
    },
  ) {}

  /** `allowed` is a further status that is no failure. */
  async get(path: string, query: Record<string, string | number>, allowed = 200): Promise<Answer> {
    const url = new URL(path, this.baseUrl.replace(/\/?$/, '/'));
    for (const [name, value] of Object.entries(query)) url.searchParams.set(name, String(value));
    try {
      const response = await sendWithinServer(url, this.request);
      const { status, headers } = response;
      const body = parseJson(await response.text());
      if (status !== 200 && status !== allowed)
        throw this.failure(
          path,
          `it answered ${status}`,
          headers.location ? 'It redirects to another server, to which the key is not sent.' : ADVICE[status],
        );
      if (status === 200 && body === undefined)
        throw this.failure(path, 'the answer is not JSON', "Give the API server's address.");
      return { status, headers, body };
    } catch (error) {
      throw error instanceof RequestError ? this.failure(path, error.message) : error;
    }
  }

  failure(path: string, cause: string, advice?: string): Error {
    const sentences = [`${this.name}'s /${path} could not be read: ${cause}.`, advice, 'Nothing was stored.'];
    return new Error(sentences.filter(Boolean).join(' '));
  }
}
