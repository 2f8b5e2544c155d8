import { MockModelHost, TlsFront } from '@trisage/testing';
import { ModelHost } from './model-host';
import { PROTOCOLS } from './protocols';

const mock = new MockModelHost();
const usualAnswer = mock.answer;
let url;

const hostOf = (provider, address = url) =>
  new ModelHost({
    url: address,
    protocol: PROTOCOLS[provider],
    apiKey: null,
    proxies: {},
    idleTimeoutMs: 60_000,
  });

async function chat(provider, model = 'small') {
  const choice = { model, maxTokens: 100, contextTokens: 400 };
  let [answer, end] = [''];
  for await (const { text = '', ending } of hostOf(provider).chat(choice, [], new AbortController().signal))
    [answer, end] = [answer + text, ending];
  return [answer, end];
}

beforeAll(async () => void (url = await mock.listen()));
beforeEach(() => Object.assign(mock, { calls: [], answer: usualAnswer }));
afterAll(() => mock.close());

it("asks again in the form of OpenAI's newer models when the usual one is refused", async () => {
  const message =
    "Unsupported parameter: 'max_tokens' is not supported. Use 'max_completion_tokens' instead.";
  mock.answer = (call) =>
    'max_tokens' in call.body || 'temperature' in call.body
      ? call.response.writeHead(400).end(JSON.stringify({ error: { message } }))
      : usualAnswer(call);
  expect(await chat('openai_compatible')).toEqual(['Upgrade it.', 'stop']);
  expect(mock.calls.map(({ body }) => body.max_completion_tokens)).toEqual([undefined, 100]);
});

it.each([
  ['Bad temperature', 2],
  ['Bad messages', 1],
])('reports the lasting refusal "%s" after %d tries', async (error, tries) => {
  mock.answer = ({ response }) => response.writeHead(400).end(JSON.stringify({ error }));
  await expect(chat('openai_compatible')).rejects.toThrow(`400: ${error}`);
  expect(mock.calls.length).toBe(tries);
});

it.each(['eos', 'eos_token'])('takes %s for a complete answer', async (reason) => {
  mock.answer = (call) => call.say('Done.').end(reason);
  expect(await chat('openai_compatible')).toEqual(['Done.', 'stop']);
});

it('tells gpt-oss to reason little, and other models not at all', async () => {
  for (const model of ['gpt-oss:20b', 'qwen3']) await chat('ollama', model);
  expect(mock.calls.map(({ body }) => body.think)).toEqual(['low', false]);
});

it.each([
  ['', '/v1'],
  ['/v1', '/v1'],
  ['/api', '/api/v1'],
  ['/vllm', '/vllm/v1'],
  ['/api/paas/v4', '/api/paas/v4'],
  ['/v1beta/openai', '/v1beta/openai'],
])('looks for an OpenAI-compatible API given as "%s" under %s', (path, base) => {
  expect(PROTOCOLS.openai_compatible.basePathOf(path)).toBe(base);
});

it('goes by the names where the host lists nothing else', () => {
  const data = ['text-embedding-3-small', 'gpt-oss:120b-cloud', 'cloudy'].map((id) => ({ id }));
  expect(PROTOCOLS.openai_compatible.modelsIn({ data })).toMatchObject([
    { canChat: false },
    { isRemote: true },
    { canChat: true, isRemote: false },
  ]);
});

it('names the cure for a certificate that it does not trust', async () => {
  const front = await TlsFront.start(url);
  await expect(
    hostOf('ollama', front.url)
      .models()
      .finally(() => front.close()),
  ).rejects.toThrow(/NODE_EXTRA_CA_CERTS to that CA's PEM file\.$/);
});
