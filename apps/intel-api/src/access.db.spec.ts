import { ApiKeys, hashOfKey } from '@trisage/intel/access';
import { daysAgo, eventually, examplePath } from '@trisage/testing';
import { TestServer } from '@trisage/testing-server';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { startIntelApi } from './intel-api';

const TIERS = ['community', 'developer', 'commercial', 'scale', 'enterprise'];
const CALLS_A_DAY = [1_000, 10_000, 100_000, 500_000, 2_000_000];
const WEBSITE_LOOKUPS = [300, 2_000, 5_000, 10_000, 10_000];
const CVE = 'CVE-2021-44228';
const context = { internet_facing: true };
const since = (days) => `/v1/cve?since=${daysAgo(days).slice(0, 10)}`;

const app = TestServer.use(startIntelApi, {
  settings: { TRISAGE_WEBHOOK_ALLOW_HOSTS: '127.0.0.1', TRISAGE_LOG_LEVEL: 'debug' },
});
let receiver, document;
const credentials = {};

// The lowest tier, the request, and what else is true of it. A webhook's id is that of the one made just before.
const CALLS = [
  ['community', `GET /v1/cve/${CVE}`, { website: true }],
  ['community', `GET /v1/lookup/${CVE}`, { website: true }],
  ['community', 'GET /v1/board', { website: true }],
  ['community', 'GET /v1/cve?limit=5000'],
  ['community', 'GET /v1/cve?kev=1&min_epss=0.5&limit=2'],
  ['community', `GET ${since(29)}`],
  ['developer', `GET ${since(31)}`],
  ['developer', `GET ${since(89)}`],
  ['commercial', `GET ${since(91)}`],
  ['community', `GET /v1/context/${CVE}`],
  ['commercial', `POST /v1/context/${CVE}`, { json: () => ({ context }) }],
  ['community', 'POST /v1/tris/score', { json: () => ({ cve_ids: [CVE] }) }],
  ['commercial', 'POST /v1/tris/score', { json: () => ({ cve_ids: [CVE], context }) }],
  ['community', `GET /v1/actor/cve/${CVE}?include_heuristic=0`],
  ['developer', `GET /v1/actor/cve/${CVE}?include_heuristic=1`],
  ['community', 'GET /v1/actor/resolve?name=magic+hound'],
  ['community', 'GET /v1/actor/magic-hound'],
  ['community', `GET /v1/chain/facts/${CVE}`],
  ['developer', `GET /v1/chain/from/${CVE}?kev=1`],
  ['developer', 'GET /v1/chain/validated?platform=linux&include_derived=1&include_reported=1'],
  ['commercial', 'GET /v1/bulk/manifest'],
  ['commercial', 'GET /v1/bundle'],
  ...['cves', 'actors', 'cve_actors', 'iocs', 'chain_facts'].map((name) => [
    'commercial',
    `GET /v1/bulk/${name}`,
  ]),
  ['scale', `GET /v1/cve/${CVE}/history?days=365`],
  [
    'scale',
    'POST /v1/webhooks',
    { status: 201, json: () => ({ url: `http://127.0.0.1:${receiver.address().port}/` }) },
  ],
  ['scale', 'GET /v1/webhooks'],
  ['scale', 'POST /v1/webhooks/{id}/test'],
  ['scale', 'DELETE /v1/webhooks/{id}'],
  ['community', 'GET /v1/usage'],
  ['enterprise', `GET /v1/offensive/${CVE}`],
];

/** Makes every call, and checks what all answers must have. ApiClient holds each against the OpenAPI document. */
async function callAll(headers, calls = CALLS) {
  const answers = [];
  let id = 1;
  for (const [, request, { json } = {}] of calls) {
    const [method, path] = request.replace('{id}', id).split(' ');
    const body = json && {
      body: JSON.stringify(json()),
      headers: { ...headers, 'content-type': 'application/json' },
    };
    const answer = await app.api.send(path, { method, headers, ...body });
    if (answer.status === 201) id = answer.body.id;
    for (const name of ['x-request-id', 'x-ratelimit-limit-day', 'x-ratelimit-remaining-day']) {
      expect([request, name, answer.headers.has(name)]).toEqual([request, name, true]);
    }
    answers.push({ request, ...answer, dayLimit: Number(answer.headers.get('x-ratelimit-limit-day')) });
  }
  return answers;
}

const operations = (prefix) =>
  Object.entries(document.paths)
    .filter(([path]) => path.startsWith(prefix))
    .flatMap(([path, methods]) => Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`));
const statusesOf = (answers) => [...new Set(answers.map(({ status }) => status))];

beforeAll(async () => {
  await app.sync(examplePath('feeds'));
  const { platform } = app;
  const keys = new ApiKeys(platform.database, platform.clock);
  const bearer = async (email, request) => ({
    authorization: `Bearer ${await keys.issue({ email, ...request })}`,
  });
  for (const tier of TIERS) {
    const [email, session] = [`${tier}@example.com`, randomBytes(32).toString('base64url')];
    credentials[tier] = {
      key: await bearer(email, { tier }),
      session: { cookie: `trisage_session=${session}` },
    };
    await platform.database.query(
      `INSERT INTO account_session (sha256, account_id, expires_at) SELECT $1, id, now() + interval '1 day' FROM account WHERE email = $2`,
      [hashOfKey(session), email],
    );
  }
  await platform.database.query(`UPDATE account SET entitlements = '{offensive}'`);
  credentials.revoked = await bearer('revoked@example.com', { tier: 'enterprise' });
  await platform.database.query(
    'UPDATE api_key SET revoked_at = now() WHERE id = (SELECT max(id) FROM api_key)',
  );
  credentials.expired = await bearer('expired@example.com', {
    tier: 'enterprise',
    expiresAt: new Date(daysAgo(1)),
  });
  credentials.admin = await bearer('admin@example.com', { tier: 'enterprise', scope: 'admin' });
  credentials.unentitled = await bearer('unentitled@example.com', { tier: 'enterprise' });

  receiver = createServer((_request, response) => response.end()).listen(0, '127.0.0.1');
  await once(receiver, 'listening');
  document = (await app.api.get('/openapi.json')).body;
  await eventually(async () =>
    expect((await app.api.get('/v1/bulk/manifest', credentials.unentitled)).body.datasets).toHaveLength(5),
  );
  await eventually(async () =>
    expect((await app.api.get('/v1/bundle', credentials.unentitled)).status).toBe(200),
  );
});

afterAll(() => receiver.close());

it('has the 22 routes, the add-on and the bundle, all in this table, in GET /v1 and in the OpenAPI document', async () => {
  const described = operations('/v1').filter((operation) => !operation.includes('/admin/'));
  const { routes, tiers } = (await app.api.get('/v1')).body;
  expect(routes.map(({ method, path }) => `${method} ${path}`).sort()).toEqual(described.sort());
  expect(described).toHaveLength(24);
  const isCalled = (operation) =>
    CALLS.some(([, request]) =>
      new RegExp(`^${operation.replace(/\{\w+\}/g, '[^/?]+')}(\\?|$)`).test(request),
    );
  expect(described.filter((operation) => !isCalled(operation))).toEqual(['GET /v1']);
  expect(
    tiers.map(({ id, rate_per_min, list_records_per_day, max_page_size, active_keys }) => [
      id,
      rate_per_min,
      list_records_per_day,
      max_page_size,
      active_keys,
    ]),
  ).toEqual([
    ['community', 60, 5_000, 50, 1],
    ['developer', 120, 50_000, 200, 1],
    ['commercial', 600, 1_000_000, 1_000, 3],
    ['scale', 1_500, 5_000_000, 1_000, 10],
    ['enterprise', 3_000, null, 1_000, 25],
  ]);
});

describe.each(TIERS.map((tier, rank) => [tier, rank]))('on %s', (tier, rank) => {
  it('a key reaches what its tier has, and is told the tier for the rest', async () => {
    const answers = await callAll(credentials[tier].key);
    const upgrade = {
      error: 'upgrade_required',
      feature: expect.any(String),
      upgrade_url: expect.any(String),
    };
    expect(answers).toMatchObject(
      CALLS.map(([lowest, request, { status = 200 } = {}]) => ({
        request,
        dayLimit: CALLS_A_DAY[rank],
        ...(rank >= TIERS.indexOf(lowest)
          ? { status }
          : { status: 402, body: { ...upgrade, required_tier: lowest } }),
      })),
    );
  });

  it('a session reaches only the board and lookups', async () => {
    const answers = await callAll({ ...credentials[tier].session, origin: app.api.url });
    expect(answers).toMatchObject(
      CALLS.map(([, request, { website } = {}]) => ({
        request,
        status: website ? 200 : 403,
        dayLimit: WEBSITE_LOOKUPS[rank],
      })),
    );
  });
});

it.each([
  ['no key', () => ({})],
  ['an unknown key', () => ({ authorization: 'Bearer cvk_nothing' })],
  [
    'another scheme',
    () => ({ authorization: credentials.scale.key.authorization.replace('Bearer', 'Basic') }),
  ],
  ['a revoked key', () => credentials.revoked],
  ['an expired key', () => credentials.expired],
  ['an unknown session', () => ({ cookie: 'trisage_session=nothing', origin: app.api.url })],
])('%s gets 401 everywhere, with limits of 0', async (_name, headers) => {
  expect(await callAll(headers())).toMatchObject(
    CALLS.map(([, request]) => ({ request, status: 401, dayLimit: 0 })),
  );
});

it('keeps admin keys to the admin routes, and everyone else out of them', async () => {
  expect(statusesOf(await callAll(credentials.admin))).toEqual([403]);
  const calls = operations('/v1/admin/').map((request) => [null, request]);
  expect(calls.length).toBeGreaterThan(5);
  const session = { ...credentials.enterprise.session, origin: app.api.url };
  for (const [headers, status] of [
    [{}, 401],
    [credentials.enterprise.key, 403],
    [session, 403],
  ]) {
    expect(statusesOf(await callAll(headers, calls))).toEqual([status]);
  }
});

it("keeps an account's own routes to its session", async () => {
  const own = operations('/account').filter((operation) => !/sign-|session|verify|password/.test(operation));
  const calls = own.map((request) => [null, request]);
  expect(calls.length).toBeGreaterThan(8);
  expect([
    statusesOf(await callAll({}, calls)),
    statusesOf(await callAll(credentials.enterprise.key, calls)),
  ]).toEqual([[401], [403]]);
});

it('keeps the add-on from an Enterprise account that is not entitled', async () => {
  expect(await app.api.get(`/v1/offensive/${CVE}`, credentials.unentitled)).toMatchObject({
    status: 402,
    body: { feature: 'offensive_addon' },
  });
});

it('puts the headers on unknown and malformed requests too', async () => {
  const calls = [
    'GET /v1/nowhere',
    'DELETE /v1/board',
    'GET /v1/cve/%zz',
    `GET /v1/cve/${'9'.repeat(500)}`,
    'GET /health',
  ].map((request) => [null, request]);
  calls.push([null, 'POST /v1/tris/score', { json: () => 'not an object' }]);
  expect((await callAll(credentials.unentitled, calls)).map(({ status }) => status < 500)).not.toContain(
    false,
  );
});

it('writes no key, session or context to its log', async () => {
  for (const headers of Object.values(credentials.enterprise)) await callAll(headers);
  expect(app.log).toContain('/v1/tris/score');
  expect(app.log).not.toMatch(/cvk_|trisage_session|internet_facing/);
});
