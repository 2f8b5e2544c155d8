import {
  eventually,
  examplePath,
  runTrisage,
  type Servers,
  serveTrisage,
  type TestDatabase,
  testDatabase,
} from '@trisage/testing';
import { Platform, Settings } from '@trisage/server/platform';
import { createHash } from 'node:crypto';
import { get } from 'node:http';

const LOG4SHELL = 'CVE-2021-44228';

let database: TestDatabase;
let servers: Servers;
let key: string;

const issue = (...args: string[]) => runTrisage(['keys', 'issue', ...args], database.env);
const lookUp = (id: string, token = key) =>
  servers.intel.get(`/v1/cve/${id}`, { authorization: `Bearer ${token.trim()}` });

beforeAll(async () => {
  database = await testDatabase();
  servers = await serveTrisage({ ...database.env, TRISAGE_LOG_LEVEL: 'debug' });
  expect(await runTrisage(['sync', '--from', examplePath('feeds')], database.env)).toMatchObject({ code: 0 });
  key = (
    await issue('--email', 'Ada@Example.com', '--tier', 'Pro', '--per-day', '7', '--expires', '2999-12-31')
  ).stdout;
});
afterAll(async () => {
  await servers.stop();
  await database.drop();
});

describe('keys issue', () => {
  it('prints the key alone, and stores only its hash', async () => {
    expect(key).toMatch(/^cvk_[0-9a-f]{48}\n$/);
    const platform = await Platform.open(new Settings(database.env));
    const rows = await platform.database
      .query(
        `SELECT a.email, a.tier, a.calls_per_day, k.expires_at = '3000-01-01T00:00:00Z' AS lasts_the_day, k::text AS stored
         FROM api_key k JOIN account a ON a.id = k.account_id WHERE k.sha256 = $1`,
        [createHash('sha256').update(key.trim()).digest()],
      )
      .finally(() => platform.close());
    expect(rows).toEqual([
      {
        email: 'ada@example.com',
        tier: 'commercial',
        calls_per_day: 7,
        lasts_the_day: true,
        stored: expect.not.stringContaining(key.trim()),
      },
    ]);
  });

  it.each([
    ['--email', 'nobody'],
    ['--tier', 'gold'],
    ['--scope', 'write'],
    ['--expires', '2030-02-30'],
    ['--per-minute', '0'],
  ])('refuses %s %s', async (flag, value) => {
    expect(await issue('--email', 'ada@example.com', flag, value)).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining(value),
    });
  });
});

describe('GET /v1/cve/{id}', () => {
  it('serves a CVE named in any letter case', async () => {
    expect(await lookUp('cve-2021-44228')).toMatchObject({
      status: 200,
      body: {
        id: LOG4SHELL,
        tris_band: 'ACT',
        cvss_score: 10,
        epss_score: 0.99999,
        is_kev: 1,
        kev_date_added: '2021-12-10',
        has_public_poc: 1,
      },
    });
  });

  it('gives null for what is not known', async () => {
    expect((await lookUp('CVE-2011-3374')).body).toMatchObject({ is_kev: 0, kev_date_added: null });
  });

  it('tells a malformed id from an unknown one', async () => {
    expect(await lookUp('log4shell')).toMatchObject({
      status: 400,
      body: { error: 'invalid_request', field: 'id' },
    });
    expect(await lookUp('CVE-2099-0001')).toMatchObject({ status: 404, body: { error: 'not_found' } });
  });

  it('answers 401 to a key that is missing, unknown, expired or in the query', async () => {
    const expired = await issue('--email', 'ada@example.com', '--expires', '2020-01-01');
    expect(expired.stderr).toContain('expired already');
    for (const { status, headers } of [
      await servers.intel.get('/v1/cve/malformed'),
      await lookUp(LOG4SHELL, `cvk_${'0'.repeat(48)}`),
      await lookUp(LOG4SHELL, expired.stdout),
      await servers.intel.get(`/v1/cve/${LOG4SHELL}?access_token=${key.trim()}`),
    ]) {
      expect([status, headers.get('www-authenticate')]).toEqual([401, 'Bearer']);
    }
  });

  it('answers 403 to an admin key', async () => {
    const admin = await issue('--email', 'ada@example.com', '--scope', 'admin');
    expect(await lookUp(LOG4SHELL, admin.stdout)).toMatchObject({
      status: 403,
      body: { error: 'forbidden' },
    });
  });

  it('logs the request, but never a key', async () => {
    const { headers } = await lookUp(`${LOG4SHELL}?key=${key.trim()}`);
    await eventually(() => expect(servers.output.stderr).toContain(headers.get('x-request-id')));
    expect(servers.output.stderr).not.toContain('cvk_');
  });
});

describe('local-app', () => {
  it('scores a CVE as intel-api does', async () => {
    const { tris_baseline, products } = (await lookUp(LOG4SHELL)).body as {
      tris_baseline: number;
      products: string[];
    };
    expect(products[0]).toMatch(/log4j/i);
    expect((await servers.local.get('/api/cves/cve-2021-44228')).body).toMatchObject({
      id: LOG4SHELL,
      remedioScore: tris_baseline,
      affectedProducts: expect.arrayContaining(products),
      kevDateAdded: '2021-12-10',
      remediation: null,
    });
  });

  it('refuses a malformed id, and says why an unknown one was not looked up', async () => {
    expect((await servers.local.get('/api/cves/log4shell')).status).toBe(400);
    expect(await servers.local.get('/api/cves/CVE-2099-0001')).toMatchObject({
      status: 404,
      body: { error: expect.stringContaining('offline') },
    });
  });

  it('shows the catalog that another process synced', async () => {
    expect((await servers.local.get('/api/stats')).body).toMatchObject({
      cves: 16,
      kev: 9,
      intel: { empty: false },
    });
    expect((await servers.local.get('/api/sync/status')).body).toMatchObject({
      feeds: expect.arrayContaining([expect.objectContaining({ feed: 'kev', entries: 9, error: null })]),
    });
  });

  it('answers 403 to a foreign Origin or Host', async () => {
    const { local } = servers;
    expect((await local.get('/api/stats', { origin: 'https://example.com' })).status).toBe(403);
    expect((await local.get('/api/stats', { origin: local.url })).status).toBe(200);
    // fetch does not let a caller set Host.
    const status = await new Promise((resolve, reject) => {
      get(`${local.url}/api/stats`, { headers: { host: 'example.com' } }, (answer) =>
        resolve(answer.resume().statusCode),
      ).on('error', reject);
    });
    expect(status).toBe(403);
  });
});

describe.each(['local', 'intel'] as const)('the %s server, without a key', (name) => {
  it('is healthy and ready', async () => {
    expect((await servers[name].get('/health')).body).toMatchObject({
      status: 'ok',
      offline: true,
      sampleData: false,
    });
    expect((await servers[name].get('/ready')).body).toEqual({
      status: 'ready',
      database: 'up',
      limits: 'memory',
    });
  });

  it('describes itself, in a Swagger UI whose assets load', async () => {
    const { url } = servers[name];
    expect((await servers[name].get('/openapi.json')).body).toMatchObject({
      openapi: expect.stringMatching(/^3\.0/),
    });
    const page = await fetch(`${url}/docs`);
    const assets = [...(await page.text()).matchAll(/(?:src|href)=["']([^"']+)/g)].map(
      ([, path = '']) => new URL(path, page.url),
    );
    expect(assets.join()).toContain('swagger-ui-bundle.js');
    for (const asset of assets) {
      expect(asset.origin).toBe(url);
      const answer = await fetch(asset);
      expect([asset.pathname, answer.status, (await answer.text()).length > 0]).toEqual([
        asset.pathname,
        200,
        true,
      ]);
    }
  });
});

describe('serve', () => {
  it('starts only the server named, and stops cleanly on SIGTERM', async () => {
    const one = await serveTrisage(database.env, ['serve', 'intel-api']);
    expect(await one.stop()).toEqual({
      code: 0,
      stdout: expect.stringMatching(/^intel-api .*\n$/),
      stderr: '',
    });
  });

  it('names the setting when a port is taken', async () => {
    const { port } = new URL(servers.intel.url);
    expect(await runTrisage(['serve'], { ...database.env, TRISAGE_INTEL_PORT: port })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(`port ${port} is in use. Set TRISAGE_INTEL_PORT`),
    });
  });

  it('lists every bad setting', async () => {
    expect(
      await runTrisage(['serve'], { ...database.env, TRISAGE_LOCAL_PORT: 'http', TRISAGE_LOG_LEVEL: 'loud' }),
    ).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/TRISAGE_LOCAL_PORT.*\n.*TRISAGE_LOG_LEVEL/),
    });
  });
});
