import type { AiProvider } from '@trisage/local/admin';
import { asObject, asObjects, asText, asTexts } from '@trisage/text-streams';
import { type ListedModel, ModelError, type Protocol } from './protocol';

const TEMPERATURE = 0.2;
const LONGEST_REASON = 300;
const ENDINGS = ['stop', 'eos', 'eos_token'];
const VERSION = /\/v\d+((alpha|beta)\d*)?(\/|$)/;

const ollama: Protocol = {
  basePathOf: (path) => `${path.replace(/\/(v1|api)$/, '')}/api`,
  modelsPath: '/tags',
  chatPath: '/chat',
  modelsIn: ({ models }) => asObjects(models).flatMap(ollamaModelOf),
  requestOf: ({ model, maxTokens, contextTokens }, messages) => ({
    model,
    messages,
    stream: true,
    // gpt-oss cannot stop reasoning and ignores `false`, but it can be told to keep it short.
    think: /gpt-oss/i.test(model) ? 'low' : false,
    // Otherwise Ollama silently cuts a prompt that is too long, and the facts with it.
    truncate: false,
    shift: false,
    options: { num_ctx: contextTokens, num_predict: maxTokens, temperature: TEMPERATURE },
  }),
  eventOf(line) {
    if (line.trim() === '') return {};
    const { message, done, done_reason: reason } = parse(line);
    const { content, thinking } = asObject(message) ?? {};
    const ending = reason === 'length' ? 'length' : 'stop';
    return { text: textOf(content), reasoning: textOf(thinking), ...(done === true && { ending }) };
  },
};

const openAiCompatible: Protocol = {
  basePathOf: (path) => (VERSION.test(path) ? path : `${path}/v1`),
  modelsPath: '/models',
  chatPath: '/chat/completions',
  modelsIn: ({ data }) => asTexts(asObjects(data).map(({ id }) => id)).map(judgedByName),
  requestOf: ({ model, maxTokens }, messages) => ({
    model,
    messages,
    stream: true,
    max_tokens: maxTokens,
    temperature: TEMPERATURE,
  }),
  // OpenAI's newer models take only this form, while older servers would ignore its limit.
  requestAfter: (refusal, { model, maxTokens }, messages) =>
    /max_tokens|temperature/.test(refusal)
      ? { model, messages, stream: true, max_completion_tokens: maxTokens }
      : null,
  eventOf(line) {
    // Older llama.cpp builds report a failure in a field of its own.
    if (line.startsWith('error:')) throw reported(line.slice('error:'.length));
    const data = line.startsWith('data:') ? line.slice('data:'.length).trim() : '';
    if (data === '') return {};
    if (data === '[DONE]') return { ending: 'stop' };
    const [{ delta, finish_reason: reason } = {}] = asObjects(parse(data)['choices']);
    const { content, reasoning, reasoning_content: thought } = asObject(delta) ?? {};
    const event = { text: textOf(content), reasoning: textOf(reasoning ?? thought) };
    if (!reason) return event;
    if (reason === 'length') return { ...event, ending: reason };
    if (ENDINGS.includes(String(reason))) return { ...event, ending: 'stop' };
    throw new ModelError(`The model host stopped the answer: ${reasonIn(String(reason))}.`);
  },
};

export const PROTOCOLS: Readonly<Record<AiProvider, Protocol>> = {
  ollama,
  openai_compatible: openAiCompatible,
};

/** For a host that says no more than the name. Ollama's cloud models have tags such as `cloud` and `120b-cloud`. */
export function judgedByName(name: string): ListedModel {
  return { name, canChat: !/embed/i.test(name), isRemote: /:(.*-)?cloud$/.test(name) };
}

function ollamaModelOf({ name, remote_host, capabilities, details }: Record<string, unknown>): ListedModel[] {
  if (typeof name !== 'string') return [];
  const guess = judgedByName(name);
  // Older releases list no capabilities.
  const canChat = Array.isArray(capabilities)
    ? capabilities.includes('completion')
    : guess.canChat && !/bert/.test(textOf(asObject(details)?.['family']));
  return [{ name, canChat, isRemote: Boolean(remote_host) || guess.isRemote }];
}

/** The message in either protocol's error body, on one short line. */
export function reasonIn(body: string): string {
  const parsed = objectIn(body);
  const error = parsed?.['error'] ?? parsed;
  const reason = asText(asObject(error)?.['message'] ?? error) ?? body;
  return reason.slice(0, LONGEST_REASON).replace(/\s+/g, ' ').trim().replace(/\.$/, '');
}

export function objectIn(json: string): Record<string, unknown> | null {
  try {
    return asObject(JSON.parse(json));
  } catch {
    return null;
  }
}

function parse(json: string): Record<string, unknown> {
  const parsed = objectIn(json);
  if (!parsed) throw new ModelError('The model host sent something unreadable. Check aiProvider and aiUrl.');
  if (parsed['error']) throw reported(json);
  return parsed;
}

function reported(body: string): ModelError {
  return new ModelError(`The model host reported an error: ${reasonIn(body)}.`);
}

function textOf(value: unknown): string {
  return typeof value === 'string' ? value : '';
}
