import { ApiKeys } from '@trisage/intel/access';
import { AccountsModule } from '@trisage/intel/accounts';
import { LookupModule } from '@trisage/intel/lookup';
import { intelServer } from '@trisage/intel/server';
import { WebhooksModule } from '@trisage/intel/webhooks';
import { catalogServices } from '@trisage/server/catalog';
import {
  enisaDump,
  epssCsv,
  eventually,
  kevCatalog,
  kevEntry,
  metasploitModules,
  nvdCve,
  nvdPage,
  scenario,
  vulnCheckKev,
} from '@trisage/testing';
import { TestServer } from '@trisage/testing-server';
import { TRIS_VERSION } from '@trisage/tris-scoring';
import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';

const [OLD, ENTERING] = ['CVE-2026-1001', 'CVE-2026-73570'];
const [FIRST_DAY, SECOND_DAY] = ['2026-08-20', '2026-08-21'];
const keys = {};
const receivers = [];
const app = TestServer.use(intelServer([WebhooksModule, AccountsModule, LookupModule]), {
  settings: { TRISAGE_WEBHOOK_ALLOW_HOSTS: '127.0.0.1', TRISAGE_LOG_LEVEL: 'debug' },
});
let feeds;

const call = (who, method, path, json) =>
  app.api.send(path, {
    method,
    headers: { authorization: `Bearer ${keys[who]}`, ...(json && { 'content-type': 'application/json' }) },
    body: json && JSON.stringify(json),
  });
const create = (who, json) => call(who, 'POST', '/v1/webhooks', json);
const list = async (who) => (await call(who, 'GET', '/v1/webhooks')).body.webhooks;
const sync = (day) => app.sync(feeds, day);

/** It keeps its port while it is down, so that nothing else can come to listen there. */
async function openReceiver(state = 'up') {
  const receiver = { state, received: [] };
  const server = createServer(async (request, response) => {
    if (receiver.state === 'down') return response.destroy();
    receiver.received.push({
      headers: request.headers,
      raw: Buffer.concat(await request.toArray()).toString(),
    });
    if (receiver.state === 'up') response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  receivers.push(server);
  return Object.assign(receiver, { url: `http://127.0.0.1:${server.address().port}/token-in-path` });
}

function signedBody({ headers, raw }, secret) {
  const [, t, v1] = /^t=(\d+),v1=(\w+)$/.exec(headers['x-intel-signature']);
  expect(v1).toBe(createHmac('sha256', secret).update(`${t}.${raw}`).digest('hex'));
  expect(Math.abs(t - Date.now() / 1000)).toBeLessThan(300);
  expect(headers['content-type']).toBe('application/json');
  return JSON.parse(raw);
}

beforeAll(async () => {
  feeds = join(app.database.dataDir, 'feeds');
  mkdirSync(feeds);
  const entries = [
    kevEntry({ id: OLD, dateAdded: '2026-08-01' }),
    kevEntry({ id: ENTERING, dateAdded: SECOND_DAY }),
  ];
  for (const [name, content] of Object.entries({
    'nvd.json': nvdPage([nvdCve({ id: OLD }), nvdCve({ id: ENTERING })]),
    'kev-first.json': kevCatalog(entries.slice(0, 1), FIRST_DAY),
    'kev-second.json': kevCatalog(entries, SECOND_DAY),
  }))
    writeFileSync(join(feeds, name), JSON.stringify(content));
  await sync(FIRST_DAY);
  for (const [who, tier] of Object.entries({ ann: 'scale', bob: 'scale', pro: 'commercial' }))
    keys[who] = await new ApiKeys(app.platform.database, app.platform.clock).issue({
      email: `${who}@example.com`,
      tier,
    });
});
afterEach(async () => {
  for (const { id } of await list('ann')) await call('ann', 'DELETE', `/v1/webhooks/${id}`);
});
afterAll(() => {
  for (const server of receivers) server.close().closeAllConnections();
});

it.each([
  ['POST', ''],
  ['GET', ''],
  ['DELETE', '/1'],
  ['POST', '/1/test'],
])('%s webhooks%s wants a Scale key under /v1, and a session under /account', async (method, rest) => {
  expect((await app.api.send(`/v1/webhooks${rest}`, { method })).status).toBe(401);
  expect(await call('pro', method, `/v1/webhooks${rest}`)).toMatchObject({
    status: 402,
    body: { required_tier: 'scale' },
  });
  expect((await app.api.send(`/account/webhooks${rest}`, { method })).status).toBe(401);
  expect([401, 403]).toContain((await call('ann', method, `/account/webhooks${rest}`)).status);
});

it.each([
  [{}, 'url'],
  [{ url: 5 }, 'url'],
  [{ url: 'nonsense' }, 'url'],
  [{ url: 'https://localhost/' }, 'url'],
  [{ url: 'ftp://127.0.0.1/' }, 'url'],
  [{ url: 'http://me:pw@127.0.0.1/' }, 'url'],
  [{ url: 'nonsense', secret: 5 }, 'secret'],
  [{ url: 'nonsense', secrett: 'x' }, 'secrett'],
])('refuses %j, naming %s', async (json, field) => {
  expect(await create('ann', json)).toMatchObject({ status: 400, body: { field } });
});

it('shows a secret only when it made it, and signs a test with it', async () => {
  const receiver = await openReceiver();
  const made = await create('ann', { url: receiver.url });
  const own = await create('ann', { url: receiver.url, secret: ' own-secret ' });
  expect(made).toMatchObject({
    status: 201,
    body: { status: 'active', failed_days: 0, last_delivery: null },
  });
  const { secret, ...listed } = made.body;
  expect(own.body).not.toHaveProperty('secret');
  expect(await list('ann')).toEqual([listed, own.body]);

  for (const [id, key] of [
    [made.body.id, secret],
    [own.body.id, ' own-secret '],
  ]) {
    expect((await call('ann', 'POST', `/v1/webhooks/${id}/test`)).body).toMatchObject({
      delivered: true,
      status_code: 200,
    });
    expect(signedBody(receiver.received.at(-1), key)).toMatchObject({ event: 'act.entered', test: true });
  }
});

it('keeps five of twelve made at once, and hides them from other accounts', async () => {
  const { url, received } = await openReceiver();
  const answers = await Promise.all(Array.from({ length: 12 }, () => create('ann', { url })));
  expect(answers.map(({ status }) => status).sort()).toEqual([...Array(5).fill(201), ...Array(7).fill(400)]);
  const [{ id }] = await list('ann');
  expect(await list('bob')).toEqual([]);
  expect((await call('bob', 'POST', `/v1/webhooks/${id}/test`)).status).toBe(404);
  expect((await call('bob', 'DELETE', `/v1/webhooks/${id}`)).status).toBe(404);
  expect(received).toEqual([]);
  expect(await call('ann', 'DELETE', '/v1/webhooks/99999999999')).toMatchObject({
    status: 400,
    body: { field: 'id' },
  });
  expect((await call('ann', 'DELETE', `/v1/webhooks/${id}`)).body).toEqual({ id, deleted: true });
  expect((await create('ann', { url })).status).toBe(201);
});

it('gives a signed-in owner the same routes under /account', async () => {
  const [email, password] = ['ann@example.com', 'a long enough password'];
  await app.api.post('/account/forgot-password', { email });
  const token = await eventually(() => /\?token=([^"]+)/.exec(app.log)[1]);
  await app.api.post('/account/reset-password', { token, password });
  const signedIn = await app.api.post('/account/sign-in', { email, password });
  const [cookie] = signedIn.headers.get('set-cookie').split(';');
  const browse = (method, rest, json) =>
    app.api.send(`/account/webhooks${rest}`, {
      method,
      headers: { cookie, ...(json && { 'content-type': 'application/json' }) },
      body: json && JSON.stringify(json),
    });

  const { status, body } = await browse('POST', '', { url: (await openReceiver()).url });
  expect(status).toBe(201);
  expect((await browse('POST', `/${body.id}/test`)).body.delivered).toBe(true);
  const more = await Promise.all(Array.from({ length: 10 }, () => browse('POST', `/${body.id}/test`)));
  expect(more.map((answer) => answer.status).sort()).toEqual([...Array(9).fill(200), 429]);
  expect((await browse('GET', '')).body.webhooks).toEqual(await list('ann'));
  expect((await app.api.get('/v1/webhooks', { cookie })).status).toBe(403);
  expect((await browse('DELETE', `/${body.id}`)).status).toBe(200);
});

describe('after an upgrade from TRIS 1.0', () => {
  const [BY_FORMULA, BY_ENISA, BY_KEV, BY_VULNCHECK, LATER] = [1, 2, 3, 4, 5].map((n) => `CVE-2026-200${n}`);
  const [UPGRADE_DAY, NEXT_DAY] = ['2026-08-22', '2026-08-23'];
  const read = async (path) => (await call('ann', 'GET', `/v1/${path}`)).body;
  const boardOf = (day) =>
    eventually(async () => {
      const board = await read('board');
      expect(board.board_date).toBe(day);
      return board;
    });
  const publish = (name, content) => writeFileSync(join(feeds, name), JSON.stringify(content));

  const step = scenario();

  beforeAll(async () => {
    await boardOf(FIRST_DAY);
    await sync(SECOND_DAY);
    await boardOf(SECOND_DAY);
    publish(
      'more.json',
      nvdPage([BY_FORMULA, BY_ENISA, BY_KEV, BY_VULNCHECK, LATER].map((id) => nvdCve({ id }))),
    );
    publish('modules.json', metasploitModules([BY_FORMULA]));
    writeFileSync(join(feeds, 'epss.csv'), epssCsv(SECOND_DAY, { [BY_FORMULA]: 0.97 }));
    // As 1.0 would have left it, had it kept one CVE out of ACT.
    const asOldFormula = `tris_version = '1.0', band = CASE WHEN is_kev THEN band ELSE 'ATTEND' END`;
    await app.restart(async () => {
      await sync(SECOND_DAY);
      await app.platform.database.query(
        `UPDATE cve_score SET ${asOldFormula}; UPDATE cve_change SET ${asOldFormula};
         UPDATE catalog SET scored_for = '1.0';
         UPDATE board SET standing = (standing::jsonb #- '{latest,trisVersion}')::text`,
      );
      // What a server's scheduler does as it starts.
      await catalogServices(app.platform).sync.repairScores(app.platform.stopping);
    });
  });

  step(
    "announces KEV's addition and ENISA's next one, but neither the formula's nor the first load's",
    async () => {
      const listed = [OLD, ENTERING, BY_KEV].map((id) => kevEntry({ id, dateAdded: '2026-08-01' }));
      publish('kev-third.json', kevCatalog(listed, UPGRADE_DAY));
      publish('enisa.json', enisaDump({ [BY_ENISA]: FIRST_DAY, [BY_KEV]: FIRST_DAY, [LATER]: NEXT_DAY }));
      publish('vulncheck.json', vulnCheckKev({ [BY_VULNCHECK]: FIRST_DAY, [BY_ENISA]: FIRST_DAY }));
      const receiver = await openReceiver();
      await create('ann', { url: receiver.url });
      await eventually(async () =>
        expect(await read('board')).toMatchObject({ board_date: SECOND_DAY, tris_version_changed: true }),
      );

      await sync(UPGRADE_DAY);
      const board = await boardOf(UPGRADE_DAY);
      expect(board.act.map(({ id }) => id).sort()).toEqual([OLD, BY_FORMULA, BY_ENISA, BY_KEV, ENTERING]);
      await sync(NEXT_DAY);
      await eventually(() =>
        expect(receiver.received.map(({ raw }) => JSON.parse(raw).cves)).toEqual([[BY_KEV], [LATER]]),
      );
      expect(await boardOf(NEXT_DAY)).toMatchObject({
        tris_version: TRIS_VERSION,
        tris_version_changed: false,
      });
    },
  );

  step('marks the new version in a history', async () => {
    expect((await read(`cve/${ENTERING}/history?days=365`)).history.slice(0, 3)).toMatchObject([
      { day: FIRST_DAY, tris_version: '1.0', tris_version_changed: false },
      { day: SECOND_DAY, tris_version: '1.0', tris_version_changed: false },
      { day: SECOND_DAY, tris_version: TRIS_VERSION, tris_version_changed: true },
    ]);
  });

  step("credits ENISA, and serves nothing of VulnCheck's", async () => {
    const context = await read(`context/${BY_ENISA}`);
    expect(context.risk).toMatchObject({ is_kev: 0, reasoning: expect.stringContaining('ENISA') });
    expect(JSON.stringify(context)).not.toMatch(/vulncheck/i);
    expect((await read(`cve/${BY_ENISA}`)).exploited_reports).toEqual([
      { source: 'ENISA', date_added: FIRST_DAY },
    ]);
    expect((await read(`cve/${BY_VULNCHECK}`)).tris_band).not.toBe('ACT');
  });
});

it('logs attempts without secrets or URLs', async () => {
  const { id } = (await create('ann', { url: (await openReceiver('down')).url, secret: 'own-secret' })).body;
  await create('ann', { url: (await openReceiver()).url });
  await call('ann', 'POST', `/v1/webhooks/${id}/test`);
  await eventually(() => expect(app.log).toContain(`"webhookId":${id},`));
  expect(app.log).not.toMatch(/whsec_|own-secret|token-in-path/);
});
