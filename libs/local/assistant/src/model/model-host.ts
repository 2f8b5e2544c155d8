import {
  type HttpResponse,
  type ProxySettings,
  RequestError,
  type RequestOptions,
  sendRequest,
} from '@trisage/http-client';
import { readLines } from '@trisage/text-streams';
import {
  type ListedModel,
  type Message,
  type ModelChoice,
  ModelError,
  type ModelEvent,
  noModel,
  type Protocol,
} from './protocol';
import { objectIn, reasonIn } from './protocols';

const LISTING_TIMEOUT_MS = 5_000;
/** Far more than any token holds. It stops a host that ignores the budget and never ends. */
const MOST_CHARS_PER_TOKEN = 64;

export interface HostOptions {
  url: string;
  protocol: Protocol;
  apiKey: string | null;
  proxies: ProxySettings;
  /** How long the model may be silent. */
  idleTimeoutMs: number;
}

/** A server that runs models. Every failure of its own is a `ModelError`. */
export class ModelHost {
  constructor(private readonly options: HostOptions) {}

  async models(): Promise<ListedModel[]> {
    const { protocol } = this.options;
    const signal = AbortSignal.timeout(LISTING_TIMEOUT_MS);
    try {
      const response = await this.send(protocol.modelsPath, { signal });
      const body = await response.text();
      if (response.status !== 200) throw refusalOf(response.status, body);
      const listing = objectIn(body);
      if (!listing)
        throw new ModelError('The model host sent no list of models. Check aiProvider and aiUrl.');
      return protocol.modelsIn(listing);
    } catch (error) {
      throw signal.aborted ? new ModelError('The model host did not answer in time.') : explain(error);
    }
  }

  /** The last event has an `ending`; a stream that stops without one throws. */
  async *chat(
    choice: ModelChoice,
    messages: readonly Message[],
    cancel: AbortSignal,
  ): AsyncGenerator<ModelEvent> {
    const { protocol, idleTimeoutMs } = this.options;
    const controller = new AbortController();
    const silent = new ModelError(`The model was silent for ${idleTimeoutMs / 1000} seconds.`);
    const silence = setTimeout(() => controller.abort(silent), idleTimeoutMs);
    const onCancel = (): void => controller.abort();
    cancel.addEventListener('abort', onCancel);
    let hasAnswered = false;
    let room = choice.maxTokens * MOST_CHARS_PER_TOKEN;
    try {
      cancel.throwIfAborted();
      const response = await this.ask(choice, messages, controller.signal);
      hasAnswered = true;
      for await (const lines of readLines(decoded(response.body()))) {
        for (const { text } of lines) {
          const event = protocol.eventOf(text);
          const length = (event.text?.length ?? 0) + (event.reasoning?.length ?? 0);
          // Keep-alive lines do not count, or a stuck model would hold its place for ever.
          if (length > 0) silence.refresh();
          if ((room -= length) < 0) event.ending = 'length';
          yield event;
          if (event.ending) return;
        }
      }
      throw new ModelError('The model host ended the answer early.');
    } catch (error) {
      throw explain(error, hasAnswered);
    } finally {
      clearTimeout(silence);
      cancel.removeEventListener('abort', onCancel);
      controller.abort();
    }
  }

  private async ask(
    choice: ModelChoice,
    messages: readonly Message[],
    signal: AbortSignal,
  ): Promise<HttpResponse> {
    const { protocol } = this.options;
    const post = (request: object): Promise<HttpResponse> =>
      this.send(protocol.chatPath, { method: 'POST', body: JSON.stringify(request), signal });
    let response = await post(protocol.requestOf(choice, messages));
    if (response.status === 400) {
      const refusal = await response.text();
      const amended = protocol.requestAfter?.(refusal, choice, messages);
      if (!amended) throw refusalOf(400, refusal);
      response = await post(amended);
    }
    if (response.status !== 200) throw refusalOf(response.status, await response.text());
    return response;
  }

  /** It follows no redirect: the prompt names the user's assets, and must go only to the address that was set. */
  private send(
    path: string,
    request: Pick<RequestOptions, 'method' | 'body' | 'signal'>,
  ): Promise<HttpResponse> {
    const { url, protocol, apiKey, proxies } = this.options;
    const address = new URL(url);
    address.pathname = protocol.basePathOf(address.pathname.replace(/\/+$/, '')) + path;
    return sendRequest(address, {
      ...request,
      proxies,
      // The callers keep the time themselves.
      idleTimeoutMs: 0,
      headers: {
        'content-type': 'application/json',
        'user-agent': 'trisage',
        ...(apiKey && { authorization: `Bearer ${apiKey}` }),
      },
    });
  }
}

async function* decoded(chunks: AsyncIterable<Buffer>): AsyncIterable<string> {
  const decoder = new TextDecoder();
  for await (const chunk of chunks) yield decoder.decode(chunk, { stream: true });
}

function refusalOf(status: number, body: string): ModelError {
  const reason = `The model host answered ${status}${objectIn(body) ? `: ${reasonIn(body)}` : ''}.`;
  if (status === 404) return noModel(reason);
  if (status === 401) return new ModelError(`${reason} Check aiApiKey.`);
  const isTooLong = status === 400 && /context/i.test(reason);
  return new ModelError(isTooLong ? `${reason} Lower this mode's contextTokens to the host's own.` : reason);
}

function explain(error: unknown, hasAnswered = false): ModelError {
  if (error instanceof ModelError) return error;
  const failure = error instanceof RequestError ? error : null;
  const reason = `The connection to the model host failed${failure ? `: ${failure.message}` : ''}.`;
  const mayBeAbsent = !hasAnswered && failure?.kind !== 'certificate' && failure?.kind !== 'proxy';
  return mayBeAbsent ? noModel(reason) : new ModelError(reason);
}
