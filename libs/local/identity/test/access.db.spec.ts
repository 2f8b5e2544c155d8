import { Platform, Settings } from '@trisage/server/platform';
import { daysAgo, nessusReport, runTrisage, serveTrisage, testDatabase } from '@trisage/testing';
import { generateKeyPairSync, sign } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';

const TOKEN = 'a-token-of-some-length';
const keys = generateKeyPairSync('ed25519');
const REPORT = nessusReport(daysAgo(1), [{ fqdn: 'web.test', items: [{ plugin: 1 }, { plugin: 2 }] }]);
const tokens = {};
let database, servers, env;

const call = (token, method, path, json) =>
  servers.local.send(path, {
    method,
    headers: {
      ...(token && { authorization: `Bearer ${token}` }),
      ...(json && { 'content-type': 'application/json' }),
    },
    body: typeof json === 'string' ? json : json && JSON.stringify(json),
  });
const asOwner = async (...request) => (await call(TOKEN, ...request)).body;
const statusOf = async (...request) => (await call(...request)).status;

beforeAll(async () => {
  database = await testDatabase();
  env = {
    ...database.env,
    TRISAGE_LICENCE_PUBLIC_KEY: keys.publicKey.export({ type: 'spki', format: 'der' }).toString('base64'),
  };
  servers = await serveTrisage(env, ['serve', 'local-app']);
});
afterAll(async () => {
  await servers.stop();
  await database.drop();
});

it('changes only the settings that are sent, and never shows the model key', async () => {
  await asOwner('POST', '/api/config/settings', {
    companyName: 'Zoë & Co',
    aiModes: { fast: { maxTokens: 99 } },
  });
  const change = {
    aiProvider: 'local_model_host',
    aiUrl: 'http://127.0.0.1:1',
    aiApiKey: 'sk-secret',
    aiModes: { fast: { model: 'small' } },
  };
  const settings = await asOwner('POST', '/api/config/settings', change);
  expect(settings).toMatchObject({
    companyName: 'Zoë & Co',
    aiProvider: 'ollama',
    aiApiKeySet: true,
    aiModes: { fast: { model: 'small', maxTokens: 99 } },
  });
  expect(await asOwner('POST', '/api/config/settings', settings)).toEqual(settings);
  expect(await asOwner('POST', '/api/config/settings', { aiUrl: null })).toMatchObject({
    aiApiKeySet: false,
  });
  expect(JSON.stringify(await asOwner('GET', '/api/audit'))).not.toContain('sk-secret');
});

it.each([
  ['settings', { aiProvider: 'other' }, 'aiProvider'],
  ['settings', { aiUrl: 'ftp://127.0.0.1' }, 'aiUrl'],
  ['settings', { aiModes: { fast: { maxTokens: -1 } } }, 'aiModes.fast.maxTokens'],
  ['settings', { company: 'x' }, 'company'],
  ['deployment', { mode: 'production' }, 'accessToken'],
  ['deployment', { mode: 'production', accessToken: 'fifteen-letters' }, 'accessToken'],
  ['licence', { licence: 'made.up' }, 'licence'],
])('refuses %s of %j, naming %s', async (route, body, field) => {
  expect(await call(null, 'POST', `/api/config/${route}`, body)).toMatchObject({
    status: 400,
    body: { field },
  });
});

it('refuses a body over 10 MB', async () => {
  expect(await statusOf(null, 'POST', '/api/config/settings', { industry: 'x'.repeat(10 * 2 ** 20) })).toBe(
    413,
  );
});

describe('in production mode', () => {
  beforeAll(async () => {
    await call(null, 'POST', '/api/config/deployment', { mode: 'Production', accessToken: TOKEN });
    for (const role of ['import', 'read', 'triage'])
      tokens[role] = await asOwner('POST', '/api/tokens', { name: `${role} job`, role });
  });

  it('answers 401 on every /api route without the token, before it reads the body', async () => {
    const { paths } = (await call(null, 'GET', '/openapi.json')).body;
    const routes = Object.entries(paths).flatMap(([path, item]) =>
      Object.keys(item).map((method) => [method.toUpperCase(), path.replace(/\{\w+\}/g, '1')]),
    );
    const guarded = [
      ...routes.filter(([, path]) => path.startsWith('/api/')),
      ['GET', '/api/unknown'],
      ['GET', '/%61pi/findings'],
      ['GET', `/api/stats?access_token=${TOKEN}`],
    ];
    expect(guarded.length).toBeGreaterThan(60);
    for (const [method, path] of guarded) {
      for (const token of [null, 'one-wrong-token-again']) {
        const { status, body } = await call(token, method, path, method === 'POST' ? '{' : undefined);
        expect([path, status, body.code]).toEqual([path, 401, 'AUTH_REQUIRED']);
      }
    }
    expect(await statusOf(null, 'GET', '/health')).toBe(200);
  });

  it('takes the token in either header, and stores only its Argon2 hash', async () => {
    const answer = await servers.local.get('/api/me', {
      'x-access-token': TOKEN,
      origin: 'https://trisage.example',
    });
    expect(answer.body).toEqual({ name: 'access token', role: 'admin', mode: 'production', licence: 'free' });
    const platform = await Platform.open(new Settings(env));
    try {
      expect((await platform.database.query('SELECT token_hash FROM local_install'))[0].token_hash).toMatch(
        /^\$argon2id\$/,
      );
      await expect(platform.database.query('DELETE FROM audit_entry')).rejects.toThrow(/append-only/);
    } finally {
      await platform.close();
    }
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
    ['GET', '/api/webhooks', undefined, [403, 403, 403]],
  ])('lets only some roles %s %s', async (method, path, body, expected) => {
    const statuses = [];
    for (const { token } of Object.values(tokens)) statuses.push(await statusOf(token, method, path, body));
    expect(statuses).toEqual(expected);
  });

  it('logs who changed what and why, and nothing of a batch that was refused', async () => {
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

  it('opens the licence gates step by step', async () => {
    const codes = async () => [
      (await asOwner('GET', '/api/cves/export')).code,
      (await asOwner('POST', '/api/reports/generate', { type: 'findings' })).code,
      (await asOwner('POST', '/api/reports/generate', { type: 'board-narrative' })).code,
    ];
    const apply = (tier, expires = '2099-01-01') => {
      const payload = Buffer.from(JSON.stringify({ email: 'buyer@example.com', tier, expires }));
      const licence = `${payload.toString('base64url')}.${sign(null, payload, keys.privateKey).toString('base64url')}`;
      return asOwner('POST', '/api/config/licence', { licence });
    };
    expect((await apply('scale', '2020-01-01')).error).toMatch(/expired/);
    expect((await codes()).slice(0, 2)).toEqual(['upgrade_required', 'upgrade_required']);
    await apply('developer');
    expect(await codes()).toEqual([undefined, undefined, 'pro_required']);
    await apply('commercial');
    expect(await codes()).toEqual([undefined, undefined, undefined]);
    expect(await asOwner('GET', '/api/config/licence')).toMatchObject({ enforced: true, level: 'pro' });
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

  it('lets `rank --server` in with a token, until that is revoked', async () => {
    const path = join(database.dataDir, 'scan.nessus');
    await writeFile(path, REPORT);
    const { id, token } = tokens.import;
    expect(
      (await runTrisage(['rank', path, '--server', servers.local.url], { TRISAGE_ACCESS_TOKEN: token })).code,
    ).toBe(0);
    await asOwner('DELETE', `/api/tokens/${id}`);
    expect(await statusOf(token, 'GET', '/api/me')).toBe(401);
    expect((await asOwner('GET', '/api/tokens')).tokens.at(-1)).toMatchObject({
      id,
      revokedAt: expect.any(String),
    });
  });

  it('voids the old token at once on `trisage token reset`, and throttles guesses', async () => {
    const token = (await runTrisage(['token', 'reset'], env)).stdout.trim();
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
