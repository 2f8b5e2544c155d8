import { AssetsModule } from '@trisage/local/assets';
import { FindingsModule } from '@trisage/local/findings';
import { resetAccessToken } from '@trisage/local/identity';
import { ImportsModule } from '@trisage/local/imports';
import { localServer } from '@trisage/local/server';
import { daysAgo, LICENCE_SETTING, nessusReport, signedLicence, sbom } from '@trisage/testing';
import { TestServer } from '@trisage/testing-server';
import { once } from 'node:events';
import { get } from 'node:http';

const TOKEN = 'a-token-of-some-length';
const REPORT = nessusReport(daysAgo(1), [{ fqdn: 'web.test', items: [{ plugin: 1 }, { plugin: 2 }] }]);
const tokens = {};
const app = TestServer.use(localServer([ImportsModule, AssetsModule, FindingsModule]), {
  settings: LICENCE_SETTING,
});

const call = (token, method, path, json) =>
  app.api.send(path, {
    method,
    headers: {
      ...(token && { authorization: `Bearer ${token}` }),
      ...(json && { 'content-type': 'application/json' }),
    },
    body: typeof json === 'string' ? json : json && JSON.stringify(json),
  });
const asOwner = async (...request) => (await call(TOKEN, ...request)).body;
const statusOf = async (...request) => (await call(...request)).status;

it.each([
  ['deployment', { mode: 'production' }, 'accessToken'],
  ['deployment', { mode: 'production', accessToken: 'fifteen-letters' }, 'accessToken'],
  ['licence', { licence: 'made.up' }, 'licence'],
])('refuses %s of %j, naming %s', async (route, body, field) => {
  expect(await call(null, 'POST', `/api/config/${route}`, body)).toMatchObject({
    status: 400,
    body: { field },
  });
});

it('answers 403 to a foreign Origin or Host', async () => {
  const { api } = app;
  expect((await api.get('/api/me', { origin: 'https://example.com' })).status).toBe(403);
  expect((await api.get('/api/me', { origin: api.url })).status).toBe(200);
  // fetch does not let a caller set Host.
  const [answer] = await once(get(`${api.url}/api/me`, { headers: { host: 'example.com' } }), 'response');
  expect(answer.resume().statusCode).toBe(403);
});

it(
  'refuses an expired licence, and takes the level of a valid one',
  app.isolated(async () => {
    const apply = (...terms) => asOwner('POST', '/api/config/licence', { licence: signedLicence(...terms) });
    expect((await apply('scale', '2020-01-01')).error).toMatch(/expired/);
    expect(await asOwner('GET', '/api/config/licence')).toMatchObject({ enforced: true, level: 'free' });
    await apply('commercial');
    expect(await asOwner('GET', '/api/config/licence')).toMatchObject({ enforced: true, level: 'pro' });
    const lower = { licence: signedLicence('developer'), keepHigher: true };
    expect(await asOwner('POST', '/api/config/licence', lower)).toMatchObject({
      error: expect.stringContaining('The licence in force is Pro'),
    });
  }),
);

describe('in production mode', () => {
  app.resetAfter('all');
  beforeAll(async () => {
    await call(null, 'POST', '/api/config/deployment', { mode: 'Production', accessToken: TOKEN });
    for (const role of ['import', 'read', 'triage'])
      tokens[role] = await asOwner('POST', '/api/tokens', { name: `${role} job`, role });
    await call(tokens.import.token, 'POST', '/api/scanner/import', REPORT);
  });
  app.resetAfter('each');

  it('takes the token in either header, and stores only its Argon2 hash', async () => {
    const answer = await app.api.get('/api/me', {
      'x-access-token': TOKEN,
      origin: 'https://trisage.example',
    });
    expect(answer.body).toEqual({
      name: 'access token',
      teams: null,
      isUser: false,
      mustAsk: false,
      role: 'admin',
      mode: 'production',
      licence: 'free',
    });
    const { database } = app.platform;
    expect((await database.query('SELECT token_hash FROM local_install'))[0].token_hash).toMatch(
      /^\$argon2id\$/,
    );
    await expect(database.query('DELETE FROM audit_entry')).rejects.toThrow(/append-only/);
  });

  it("takes Dependency-Track's X-Api-Key as a token, with that token's role", async () => {
    const body = { projectName: 'piped', bom: btoa(sbom('piped', ['pkg:npm/gate@1.0.0'])) };
    const upload = async (key) => (await app.api.post('/api/v1/bom', body, { 'x-api-key': key })).status;
    expect([
      await upload('wrong'),
      await upload(tokens.read.token),
      await upload(tokens.import.token),
    ]).toEqual([401, 403, 200]);
  });

  it("takes DefectDojo's Authorization: Token too", async () => {
    const path = '/api/v2/import-scan/?scan_type=Tenable+Scan&engagement=1&close_old_findings=no';
    const upload = async (key) =>
      (await app.api.send(path, { method: 'POST', body: 'x', headers: { authorization: `Token ${key}` } }))
        .status;
    expect([
      await upload('wrong'),
      await upload(tokens.read.token),
      await upload(tokens.import.token),
    ]).toEqual([401, 403, 400]);
  });

  it.each([
    ['POST', '/api/scanner/import', REPORT, [200, 403, 200]],
    ['POST', '/api/assets/import', 'host,owner\nweb.test,Web\n', [403, 403, 200]],
    ['GET', '/api/findings', undefined, [403, 200, 200]],
    ['POST', '/api/findings/batch', { ids: [1, 2], assignee: 'Ops' }, [403, 403, 200]],
    ['POST', '/api/assets/batch', { ids: [1], addTags: ['PCI'] }, [403, 403, 200]],
    ['POST', '/api/findings/1', { state: 'accepted', reason: 'Why not.' }, [403, 403, 403]],
    ['POST', '/api/findings/1', { state: 'dismissed', reason: 'Everywhere.', tag: 'pci' }, [403, 403, 403]],
    ['POST', '/api/findings/1', { band: 'MONITOR', reason: 'Less urgent.' }, [403, 403, 403]],
    ['POST', '/api/tokens', { name: 'more', role: 'admin' }, [403, 403, 403]],
    ['GET', '/api/audit', undefined, [403, 403, 403]],
  ])('lets only some roles %s %s', async (method, path, body, expected) => {
    const statuses = [];
    for (const { token } of Object.values(tokens)) statuses.push(await statusOf(token, method, path, body));
    expect(statuses).toEqual(expected);
  });

  it('logs who changed what and why, and nothing of a batch that was refused', async () => {
    const { token } = tokens.triage;
    await call(token, 'POST', '/api/assets/import', 'host,owner\nweb.test,Web\n');
    await call(token, 'POST', '/api/findings/batch', { ids: [1, 2], assignee: 'Ops' });
    await call(token, 'POST', '/api/assets/batch', { ids: [1], addTags: ['PCI'] });
    await asOwner('POST', '/api/findings/1', { state: 'accepted', reason: 'Goes in March.' });
    expect(await statusOf(TOKEN, 'POST', '/api/findings/batch', { ids: [1, 99], assignee: 'Nobody' })).toBe(
      404,
    );
    expect((await asOwner('GET', '/api/audit?action=finding')).entries).toMatchObject([
      {
        actor: 'access token',
        subject: 'finding 1 on web.test',
        before: { state: 'open' },
        after: { state: 'accepted', assignee: 'Ops' },
        reason: 'Goes in March.',
      },
      { actor: 'triage job', before: { assignee: null }, after: { assignee: 'Ops' } },
      { actor: 'triage job' },
    ]);
    expect((await asOwner('GET', '/api/audit?actor=import+job')).entries).toMatchObject([
      { action: 'import.create', after: { new: 2 } },
    ]);
    expect((await asOwner('GET', '/api/audit?action=asset')).entries[0]).toMatchObject({
      before: { tags: [] },
      after: { tags: ['pci'], owner: 'Web' },
    });
  });

  it('lets triage raise a band, and only an admin lower one', async () => {
    await call(
      TOKEN,
      'POST',
      '/api/scanner/import',
      nessusReport(daysAgo(1), [{ fqdn: 'band.test', items: [{ plugin: 1 }] }]),
    );
    const [{ id }] = (await asOwner('GET', '/api/findings?asset=band.test')).findings;
    const override = (token, band) =>
      statusOf(token, 'POST', `/api/findings/${id}`, { band, reason: 'Seen' });
    expect(await override(tokens.triage.token, 'ACT')).toBe(200);
    expect(await override(tokens.triage.token, 'MONITOR')).toBe(403);
    expect(await override(tokens.triage.token, null)).toBe(403);
    expect(await override(TOKEN, null)).toBe(200);
  });

  it('lets a token in until it is revoked', async () => {
    const { id, token } = tokens.import;
    expect(await statusOf(token, 'GET', '/api/me')).toBe(200);
    await asOwner('DELETE', `/api/tokens/${id}`);
    expect(await statusOf(token, 'GET', '/api/me')).toBe(401);
    expect((await asOwner('GET', '/api/tokens')).tokens.at(-1)).toMatchObject({
      id,
      revokedAt: expect.any(String),
    });
  });

  it('voids the old token at once on a reset, and throttles guesses', async () => {
    const token = await resetAccessToken(app.platform);
    expect([
      await statusOf(TOKEN, 'GET', '/api/me'),
      await statusOf(token, 'GET', '/api/config/deployment'),
    ]).toEqual([401, 200]);
    const guesses = await Promise.all(
      Array.from({ length: 30 }, (_, n) => statusOf(`guess-number-${n}`, 'GET', '/api/me')),
    );
    expect(guesses.filter((status) => status === 429).length).toBeGreaterThanOrEqual(20);
    expect([
      await statusOf(token, 'GET', '/api/me'),
      await statusOf(tokens.read.token, 'GET', '/api/me'),
    ]).toEqual([429, 200]);
  });
});
