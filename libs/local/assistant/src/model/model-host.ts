import { readLines } from '@trisage/text-streams';
import {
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
  /** How long the model may be silent. */
  idleTimeoutMs: number;
}

/** A server that runs models. Every failure of its own is a `ModelError`. */
export class ModelHost {
  constructor(private readonly options: HostOptions) {}

  async models(): Promise<string[]> {
    const { protocol } = this.options;
    const signal = AbortSignal.timeout(LISTING_TIMEOUT_MS);
    try {
      const listing = objectIn(await (await this.send(protocol.modelsPath, { signal })).text());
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
      const { body } = await this.send(protocol.chatPath, {
        method: 'POST',
        body: JSON.stringify(protocol.requestOf(choice, messages)),
        signal: controller.signal,
      });
      hasAnswered = true;
      for await (const lines of body ? readLines(body.pipeThrough(new TextDecoderStream())) : []) {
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

  private async send(path: string, request: RequestInit): Promise<Response> {
    const { url, apiKey } = this.options;
    const address = new URL(url);
    // People paste the address with or without the protocol's own prefix.
    const prefix = path.slice(0, path.indexOf('/', 1));
    address.pathname = address.pathname.replace(new RegExp(`(?:/v1|${prefix})?/*$`), '') + path;
    const response = await fetch(address, {
      ...request,
      // The prompt names the user's assets, and must go nowhere but to the address that was set.
      redirect: 'manual',
      headers: { 'content-type': 'application/json', ...(apiKey && { authorization: `Bearer ${apiKey}` }) },
    });
    if (response.ok) return response;
    throw refusalOf(response.status, await response.text());
  }
}

function refusalOf(status: number, body: string): ModelError {
  const reason = `The model host answered ${status}${objectIn(body) ? `: ${reasonIn(body)}` : ''}.`;
  if (status === 404) return noModel(reason);
  if (status === 401) return new ModelError(`${reason} Check aiApiKey.`);
  const isTooLong = status === 400 && /context/i.test(reason);
  return new ModelError(isTooLong ? `${reason} Lower this mode's contextTokens to the host's own.` : reason);
}

/** Only a code is quoted, since fetch's own messages can hold the address with its credentials. */
function explain(error: unknown, hasAnswered = false): ModelError {
  if (error instanceof ModelError) return error;
  const { code } = Object((Object(error) as Error).cause) as { code?: string };
  const reason = `The connection to the model host failed${code ? ` (${code})` : ''}.`;
  return hasAnswered ? new ModelError(reason) : noModel(reason);
}
