import { AdminModule } from '@trisage/local/admin';
import { AssistantModule } from '@trisage/local/assistant';
import { FindingsModule } from '@trisage/local/findings';
import { ImportsModule } from '@trisage/local/imports';
import { localServer } from '@trisage/local/server';
import {
  daysAgo,
  eventually,
  examplePath,
  hasRedis,
  LICENCE_SETTING,
  MockModelHost,
  nessusReport,
  signedLicence,
  TestRedis,
} from '@trisage/testing';
import { TestServer } from '@trisage/testing-server';

const LOG4SHELL = 'CVE-2021-44228';
const GUIDE = `/api/cves/${LOG4SHELL}/remediate`;
const SCRIPT = `/api/cves/${LOG4SHELL}/script/stream`;
const host = new MockModelHost();
const usualAnswer = host.answer;

const app = TestServer.use(localServer([AssistantModule, AdminModule, ImportsModule, FindingsModule]), {
  settings: { TRISAGE_AI_TIMEOUT_SECONDS: '2', ...LICENCE_SETTING },
});
let aiUrl, importId;
const configure = (settings) => app.post('/api/config/settings', settings);
const callCount = (count) => eventually(() => expect(host.calls.length).toBe(count));
// By count, since describing a call, with its sockets, takes Jest seconds.
const allClosed = () =>
  eventually(() => expect(host.calls.filter(({ isClosed }) => !isClosed).length).toBe(0));
const open = (path, signal, json = {}) =>
  fetch(app.api.url + path, {
    method: 'POST',
    signal,
    body: JSON.stringify(json),
    headers: { 'content-type': 'application/json' },
  });
const scan = (...hosts) => app.import(nessusReport(daysAgo(1), hosts));
const applyLicence = () => app.post('/api/config/licence', { licence: signedLicence('developer') });
const log4j = { plugin: 1, cves: [LOG4SHELL], solution: 'Upgrade to Log4j 2.17.1 or later.' };

beforeAll(async () => {
  aiUrl = await host.listen();
  await app.sync(examplePath('feeds'));
  ({ importId } = await scan(
    { ip: '192.0.2.1', fqdn: 'billing.example.com', items: [log4j] },
    { ip: '192.0.2.2', fqdn: 'shop.example.com', items: [log4j] },
  ));
  await configure({ aiUrl });
});
beforeEach(() => Object.assign(host, { calls: [], answer: usualAnswer }));
afterAll(() => host.close());

it(
  'answers 503 with no model, and says how to get one',
  app.isolated(async () => {
    await configure({ aiUrl: null });
    for (const path of [GUIDE, `${GUIDE}/stream`, SCRIPT, `/api/assets/imports/${importId}/analyze`]) {
      const { status, body } = await app.api.post(path);
      expect([status, body.error]).toEqual([503, expect.stringContaining('ollama pull')]);
    }
    const { ai, ollama, kev } = await app.get('/api/status');
    expect([ai.ready, ollama]).toEqual([false, { available: false, model: null, models: [] }]);
    expect(kev.size).toBe((await app.get('/api/stats')).kev);
    await configure({ aiUrl, aiModel: 'absent' });
    expect(await app.get('/api/config/provider-status')).toMatchObject({ available: true, ready: false });
  }),
);

it(
  'gives the free tier 10 completed generations a day',
  app.isolated(async () => {
    host.answer = (call) => call.say('Half').fail('Out of memory');
    expect((await app.api.post(GUIDE)).status).toBe(503);
    host.answer = usualAnswer;
    for (let n = 0; n < 10; n++) await app.post(`${GUIDE}?force=1`);
    expect(await app.api.post(SCRIPT)).toMatchObject({ status: 403, body: { code: 'upgrade_required' } });
    expect(await app.post(GUIDE)).toMatchObject({ cached: true });

    await applyLicence();
    await app.post(SCRIPT);
  }),
);

describe.each(['ollama', 'openai_compatible'])('with %s', (aiProvider) => {
  const RENEW = `${GUIDE}/stream?force=1`;
  const cachedGuide = async () => (await app.get(`/api/cves/${LOG4SHELL}`)).remediation;
  app.resetAfter('all');
  beforeAll(async () => {
    await applyLicence();
    await configure({ aiProvider, aiUrl: `${aiUrl}/v1/`, aiApiKey: 'for-the-mock' });
  });

  it("uses the host's first model, the mode's budget, the key and the facts", async () => {
    expect(await app.get('/api/status')).toMatchObject({
      local_model_host: { available: true, model: 'small:latest', models: host.models },
      ai: { engine: aiProvider, ready: true },
    });
    await configure({ aiModes: { quality: { model: 'large', maxTokens: 900, contextTokens: 6_000 } } });
    expect(await app.post(`${GUIDE}?mode=quality&force=1`)).toMatchObject({ model: 'large', cached: false });
    const [{ body, request, facts }] = host.calls;
    expect(body).toMatchObject(
      aiProvider === 'ollama'
        ? { think: false, options: { num_ctx: 6_000, num_predict: 900 } }
        : { max_tokens: 900 },
    );
    expect(request.headers.authorization).toBe('Bearer for-the-mock');
    expect(facts).toMatchObject({ id: LOG4SHELL, affectedAssets: [{ fix: log4j.solution }, {}] });
  });

  it('sends the first token before the last is made, with split characters whole and no reasoning', async () => {
    host.answer = (call) => call.say('<think>Hmm.</think>First').ponder();
    const response = await open(RENEW);
    expect(response.headers.get('content-type')).toBe('text/plain; charset=utf-8');
    const text = response.body.pipeThrough(new TextDecoderStream()).values();
    expect((await text.next()).value).toBe('First');
    host.calls[0].end();
    expect((await text.next()).done).toBe(true);

    host.answer = (call) => call.sayByteByByte('Обновите 🔧').then(() => call.end());
    expect(await app.post(RENEW)).toBe('Обновите 🔧');
    expect(await cachedGuide()).toBe('Обновите 🔧');
  });

  it.each([
    ['an error', (call) => call.fail('Out of memory'), 'Out of memory'],
    ['a lost connection', (call) => call.response.socket.end(), 'connection to the model host failed'],
    ['a missing end', (call) => call.response.end(), 'ended the answer early'],
    ['a cut-off', (call) => call.end('length'), 'ran out of room'],
  ])('tells the client of %s, and does not cache it', async (_name, spoil, told) => {
    const before = await cachedGuide();
    host.answer = (call) => spoil(call.say('Half of'));
    expect(await app.post(RENEW)).toMatch(
      new RegExp(`^Half of\\s+---\\s+\\*\\*This answer is incomplete.*${told}`),
    );
    expect(await cachedGuide()).toBe(before);
  });

  it("answers 503 with the host's reason when it refuses", async () => {
    host.answer = ({ response }) => response.writeHead(404).end('{"error":"model not found"}');
    expect(await app.api.post(RENEW)).toMatchObject({
      status: 503,
      body: { error: expect.stringContaining('404: model not found') },
    });
  });

  it('flags an invented link and version, but not those of the facts', async () => {
    host.answer = (call) =>
      call.say(`For ${LOG4SHELL} get 2.17.1 or 2.99.1 at https://example.net/fix.`).end();
    const [, notes] = (await app.post(RENEW)).split('**Unverified.**');
    expect(notes.match(/^- .*/gm)).toEqual(['- Link: `https://example.net/fix`', '- Version: `2.99.1`']);
  });

  it('leaks no place over 100 aborted requests, and then lets in exactly three of each kind', async () => {
    host.answer = (call) => call.say('Start').ponder();
    const client = async (worker) => {
      for (let n = 0; n < 20; n++) {
        const abort = new AbortController();
        // Some leave on their way in or in the queue, the others after the first token.
        if (n % 2 === 0) setTimeout(() => abort.abort(), 5 * n);
        await open(worker === 0 ? RENEW : SCRIPT, abort.signal).catch(() => undefined);
        abort.abort();
      }
    };
    await Promise.all([0, 1, 2, 3, 4].map(client));
    await allClosed();

    host.calls = [];
    const guides = ['fast', 'balanced', 'quality'].map((mode) => `${RENEW}&mode=${mode}`);
    const held = await Promise.all([SCRIPT, SCRIPT, SCRIPT, ...guides].map((path) => open(path)));
    const waiting = [SCRIPT, '/api/cves/CVE-2020-1472/remediate/stream?force=1'].map((path) => open(path));
    for (let n = 0; n < 3; n++) await cachedGuide();
    expect(host.calls).toHaveLength(6);
    host.answer = usualAnswer;
    for (const call of host.calls) call.end();
    const answers = [...held, ...(await Promise.all(waiting))];
    await Promise.all(answers.map((response) => response.text()));
    expect(answers.map(({ status }) => status)).toEqual(Array(8).fill(200));
  });
});

describe('with a licence', () => {
  app.resetAfter('all');
  beforeAll(applyLicence);

  it(
    'never picks a cloud model or an embedding model, and warns of a cloud model that is named',
    app.isolated(async () => {
      const { models } = host;
      const status = () => app.get('/api/config/provider-status');
      host.details = {
        'hosted:latest': { remote_host: 'https://cloud.example:443', capabilities: ['completion'] },
        'vectors:latest': { capabilities: ['embedding'] },
        'all-minilm:latest': { details: { family: 'bert' } },
      };
      try {
        host.models = Object.keys(host.details);
        expect(await status()).toMatchObject({ ready: false, model: null, warning: null });
        expect((await app.api.post(SCRIPT)).body.error).toContain('only cloud models');
        host.models.push(...models);
        await app.post(SCRIPT);
        expect(host.calls.map(({ body }) => body.model)).toEqual(['small:latest']);
        await configure({ aiModes: { quality: { model: 'hosted' } } });
        expect(await status()).toMatchObject({
          ready: true,
          model: 'small:latest',
          warning: expect.stringContaining('prompts for hosted on to a cloud'),
        });
      } finally {
        Object.assign(host, { models, details: {} });
      }
    }),
  );

  it(
    'leaves out reasoning that ends in a lone closing tag, once it knows to expect it',
    app.isolated(async () => {
      const renew = (route = '/stream') => app.post(`${GUIDE}${route}?force=1`);
      host.answer = (call) => call.say('Maybe 9.9.9?</th').say('ink>\n\nUpgrade it.').end();
      await configure({ aiModel: 'deepseek-r1:8b' });
      expect(await renew()).toBe('Upgrade it.');
      await configure({ aiModel: 'unheard-of' });
      expect((await renew('')).remediation).toBe('Upgrade it.');
      expect((await app.get(`/api/cves/${LOG4SHELL}`)).remediation).toBe('Upgrade it.');
      expect(await renew()).toBe('Upgrade it.');
      host.answer = (call) => call.say('No reasoning.').end();
      expect(await renew()).toBe('No reasoning.');
    }),
  );

  it('hangs up on a silent model', async () => {
    host.answer = () => undefined;
    const { status, body } = await app.api.post(SCRIPT);
    expect([status, body.error]).toEqual([503, expect.stringContaining('silent for 2 seconds')]);
    await allClosed();
  });

  it('shares one generation, which outlives the client that started it', async () => {
    host.answer = (call) => call.say('Shared').ponder();
    const first = new AbortController();
    await open(`${GUIDE}/stream?force=1`, first.signal);
    const second = await open(`${GUIDE}/stream?force=1`);
    first.abort();
    await app.get('/api/stats');
    host.calls[0].say(' guide.').end();
    expect([await second.text(), host.calls.length]).toEqual(['Shared guide.', 1]);
  });

  it(
    'caches by mode and model until the facts change',
    app.isolated(async () => {
      const path = '/api/cves/CVE-2019-0708/remediate';
      const wasCached = async (query = '') => (await app.post(path + query)).cached;
      const count = async () => (await app.get('/api/stats')).remediations;
      const before = await count();
      expect([await wasCached(), await wasCached(), await wasCached('?mode=balanced')]).toEqual([
        false,
        true,
        false,
      ]);
      await configure({ aiModel: 'large:latest' });
      expect([await wasCached(), await wasCached(), await wasCached('?force=1')]).toEqual([
        false,
        true,
        false,
      ]);
      expect(await count()).toBe(before + 3);
      expect(await app.get('/api/cves/CVE-2019-0708')).toMatchObject({
        remediation: 'Upgrade it.',
        remediationModel: 'large:latest',
        remediationGeneratedAt: expect.any(String),
      });

      await scan({ ip: '192.0.2.3', items: [{ plugin: 2, cves: ['CVE-2019-0708'] }] });
      expect((await app.get('/api/cves/CVE-2019-0708')).remediation).toBeNull();
      expect([await count(), await wasCached()]).toEqual([before, false]);
    }),
  );

  it('marks scripts for review', async () => {
    expect(await app.post(SCRIPT)).toMatch(
      /^> \*\*Review before running[^]*Upgrade it[^]*no bash[^]*no PowerShell/,
    );
  });

  it('summarises an import with the public-facing hosts raised', async () => {
    const path = `/api/assets/imports/${importId}/analyze`;
    expect(await app.post(path)).toBe('Upgrade it.');
    expect(await app.post(path, { publicFacingHosts: ['192.0.2.2', 'typo'] })).toContain(
      'Not in this import:** `typo`',
    );
    const [plain, raised] = host.calls.map(({ facts }) => facts.hostsRiskiestFirst);
    expect([plain[0].name, raised[0].name]).toEqual(['billing.example.com', 'shop.example.com']);
    expect(raised[0].riskScore).toBeGreaterThan(plain[1].riskScore);
    expect((await app.api.post('/api/assets/imports/999/analyze')).status).toBe(404);
  });

  it.each([
    [{}, 'messages'],
    [{ messages: [{ role: 'assistant', content: 'Hello' }] }, 'messages'],
    [{ messages: [{ role: 'user', content: 'Hello' }], mode: 'best' }, 'mode'],
  ])('refuses the chat %j', async (body, field) => {
    expect(await app.api.post('/api/chat', body)).toMatchObject({ status: 400, body: { field } });
  });

  it(
    'grounds chats, and takes three at once and 30 a minute',
    app.isolated(async () => {
      const asking = (content) => ({ messages: [{ role: 'user', content }] });
      host.answer = (call) => call.say('CVE-2099-0001 is bad.').end();
      const answer = await app.post('/api/chat', asking(`Is Shop hit by ${LOG4SHELL} or cve-2099-0001?`));
      expect(answer).toContain('- CVE id: `CVE-2099-0001`');
      const stopped = { role: 'assistant', content: '' };
      await app.post('/api/chat', { messages: [stopped, ...asking('What do I fix first, log4j?').messages] });
      const [named, nicknamed] = host.calls.map(({ facts }) => facts);
      expect(named).toMatchObject({
        cves: [{ id: LOG4SHELL }],
        notInTheCatalog: ['CVE-2099-0001'],
        assets: [{ name: 'shop.example.com', worstFindings: [{ cveIds: [LOG4SHELL] }] }],
      });
      expect(nicknamed.cvesThatAWordMayMean[0].id).toBe(LOG4SHELL);
      expect(nicknamed.fixPlan.actions[0].action).toBe((await app.get('/api/fixes')).fixes[0].action);

      host.answer = (call) => call.say('Well').ponder();
      const leave = new AbortController();
      await Promise.all([1, 2, 3].map(() => open('/api/chat', leave.signal, asking('Hi'))));
      await callCount(5);
      expect((await app.api.post('/api/chat', asking('Hi'))).status).toBe(429);
      leave.abort();
      await allClosed();

      host.answer = usualAnswer;
      for (let sent = 6; sent < 30; sent++) await app.post('/api/chat', asking('Hi'));
      const { status, headers } = await app.api.post('/api/chat', asking('Hi'));
      expect([status, Number(headers.get('retry-after')) > 0]).toEqual([429, true]);
    }),
  );

  (hasRedis() ? it : it.skip)(
    "counts chats exactly between replicas, by the address that the proxy names, and shares the model's places",
    app.isolated(async () => {
      const redis = await TestRedis.start();
      const token = 'the-token-of-the-replicas';
      const settings = {
        REDIS_URL: redis.url,
        TRISAGE_ACCESS_TOKEN: token,
        TRISAGE_TRUSTED_PROXIES: '127.0.0.0/8',
      };
      const pair = [await app.replica(settings), await app.replica(settings)];
      const chat = (n, address) =>
        pair[n % 2].api.post(
          '/api/chat',
          { messages: [{ role: 'user', content: 'Hello' }] },
          { 'x-access-token': token, 'x-forwarded-for': address },
        );
      try {
        for (const replica of pair)
          await eventually(async () => expect((await replica.get('/ready')).limits).toBe('redis'));
        const statuses = [];
        for (let n = 0; n < 31; n++) statuses.push((await chat(n, '192.0.2.1')).status);
        expect(statuses).toEqual([...Array(30).fill(200), 429]);
        expect((await chat(0, '192.0.2.2')).status).toBe(200);

        const locks = [];
        for (const place of [0, 1, 2])
          locks.push(
            await eventually(async () =>
              (await app.platform.database.tryLock(`assistant-chat-${place}`)).valueOf(),
            ),
          );
        expect((await chat(0, '192.0.2.2')).body.error).toMatch(/being written already/);
        await Promise.all(locks.map((lock) => lock.release()));
      } finally {
        await Promise.all(pair.map((replica) => replica.close()));
        await redis.stop();
      }
    }),
  );
});
