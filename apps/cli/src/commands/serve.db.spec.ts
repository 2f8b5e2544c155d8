import { Platform, Settings } from '@trisage/server/platform';
import { eventually, examplePath, runTrisage, serveTrisage, testDatabase } from '@trisage/testing';
import { createHash } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';

const LOG4SHELL = 'CVE-2021-44228';

let database, servers, key;

const issue = (...args: string[]) => runTrisage(['keys', 'issue', ...args], database.env);
const lookUp = (id: string, token = key) =>
  servers.intel.get(`/v1/cve/${id}`, { authorization: `Bearer ${token.trim()}` });

beforeAll(async () => {
  database = await testDatabase();
  servers = await serveTrisage(database.env);
  expect(await runTrisage(['sync', '--from', examplePath('feeds')], database.env)).toMatchObject({ code: 0 });
  key = (
    await issue('--email', 'Ada@Example.com', '--tier', 'Pro', '--per-day', '700', '--expires', '2999-12-31')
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
        calls_per_day: 700,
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

describe("the operator's commands, beside the running server", () => {
  const trisage = (...args) => runTrisage(args, database.env);
  const printed = async (...args) => {
    const { code, stdout, stderr } = await trisage(...args);
    if (code !== 0) throw new Error(stderr);
    return stdout.trim();
  };
  const read = async (path) =>
    (await servers.intel.get(`/v1/${path}`, { authorization: `Bearer ${key.trim()}` })).body;

  it('set a tier, exceed its count of keys, and rotate and revoke one', async () => {
    const email = ['--email', 'bob@example.com'];
    expect((await issue(...email, '--expires', '2020-01-01')).stderr).toContain('expired already');
    const first = await printed('keys', 'issue', ...email);
    expect(await printed('accounts', 'set-tier', ...email, '--tier', 'developer')).toMatch(
      /bob@example.com +developer +\w+ +1/,
    );
    expect((await issue(...email)).stderr).toContain("2 active keys, more than the Developer tier's 1");
    const rotated = await printed('keys', 'rotate', first.slice(0, 12));
    expect(await printed('keys', 'list', ...email)).toMatch(
      new RegExp(`${rotated.slice(0, 12)}.*active[^]*${first.slice(0, 12)}.*revoked`),
    );
    expect((await lookUp(LOG4SHELL, rotated)).status).toBe(200);
    await printed('keys', 'revoke', rotated);
    expect((await lookUp(LOG4SHELL, rotated)).status).toBe(401);
  });

  it('make a signing key, and sign and apply a licence with it', async () => {
    const file = join(database.dataDir, 'licence.pem');
    const env = {
      ...database.env,
      TRISAGE_LICENCE_PUBLIC_KEY: await printed('licence', 'keygen', '--out', file),
    };
    const terms = ['--email', 'Cy@example.com', '--tier', 'pro', '--expires', '2999-01-01'];
    const licence = await printed('licence', 'issue', '--key', file, ...terms);
    expect((await runTrisage(['licence', 'apply', licence], env)).stdout).toBe(
      'cy@example.com is licensed for commercial through 2999-01-01.\n',
    );
  });

  it('validate chains only with evidence, and remove them', async () => {
    const chain = { id: 'lab-1', platform: 'Linux', steps: [LOG4SHELL, 'CVE-2021-4034'] };
    const proved = { ...chain, evidence: 'Run against Gate 1.0; see the lab log.' };
    const load = async (...chains) => {
      const file = join(database.dataDir, 'chains.json');
      await writeFile(file, JSON.stringify(chains));
      return trisage('chains', 'import', file);
    };
    expect(await load(proved, { ...chain, id: 'lab-2' })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('evidence'),
    });
    expect(await read('chain/validated')).toEqual({ chains: [] });

    expect((await load(proved)).code).toBe(0);
    expect((await read('chain/validated?platform=linux')).chains).toMatchObject([
      { ...chain, kind: 'validated' },
    ]);
    expect((await read('chain/validated?platform=windows')).chains).toEqual([]);
    await printed('chains', 'remove', 'lab-1');
    expect(await read('chain/validated')).toEqual({ chains: [] });
  });

  it("set and remove a CVE's coverage", async () => {
    const [id, url] = ['CVE-2011-3374', 'https://news.example/gate'];
    await printed('coverage', 'set', id, '--title', 'News', '--url', url);
    await eventually(async () =>
      expect((await read(`cve/${id}`)).coverage).toMatchObject({ title: 'News', url }),
    );
    await printed('coverage', 'remove', id);
    await eventually(async () => expect(await read(`cve/${id}`)).not.toHaveProperty('coverage'));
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
