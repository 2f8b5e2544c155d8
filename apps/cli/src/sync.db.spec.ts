import {
  epssCsv,
  eventually,
  hasTinyproxy,
  kevCatalog,
  kevEntry,
  nvdCve,
  privateCa,
  type Publishers,
  runTrisage,
  scenario,
  type Servers,
  serveTrisage,
  startPublishers,
  type TestDatabase,
  testDatabase,
  TestProxy,
  TlsFront,
} from '@trisage/testing';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

const [LISTED, OTHER] = ['CVE-2025-1000', 'CVE-2025-1001'];
const today = new Date().toISOString().slice(0, 10);

const step = scenario();
let db: TestDatabase;
let mock: Publishers;
let server: Servers;
let env: Record<string, string>;

const status = async () => (await server.local.get('/api/sync/status')).body;

beforeAll(async () => {
  db = await testDatabase();
  mock = await startPublishers({
    nvd: [nvdCve({ id: LISTED }), nvdCve({ id: OTHER })],
    nvdFeedTime: today,
    kev: [kevEntry({ id: LISTED })],
    kevDay: today,
    epss: { [LISTED]: 0.9 },
    epssDay: today,
  });
  env = {
    ...db.env,
    TRISAGE_KEV_URL: mock.urls.kev,
    TRISAGE_EPSS_URL: mock.urls.epss,
    TRISAGE_NVD_FEEDS_URL: mock.urls.nvdFeeds,
    TRISAGE_NVD_API_URL: mock.urls.nvdApi,
  };
  server = await serveTrisage(env, ['serve', 'local-app']);
});

afterAll(async () => {
  await server.stop('SIGKILL');
  await mock.close();
  await db.drop();
});

step('syncs in the background at the first start', async () => {
  await eventually(async () =>
    expect(await status()).toMatchObject({
      running: false,
      jobs: { daily: { status: 'succeeded' } },
      intel: { stale: false },
    }),
  );
  expect((await server.local.get('/api/stats')).body).toMatchObject({ cves: 2, kev: 1, withEpss: 1 });
});

step('syncs from files while the server runs, and exits 2 naming the one that is bad', async () => {
  const folder = join(db.dataDir, 'feeds');
  await mkdir(folder);
  await writeFile(join(folder, 'epss.csv'), epssCsv(today, { [LISTED]: 0.9, [OTHER]: 0.2, oops: 0.1 }));
  await writeFile(
    join(folder, 'kev.json'),
    JSON.stringify(kevCatalog([kevEntry({ id: OTHER })])).slice(0, -20),
  );
  await writeFile(join(folder, 'notes.txt'), 'Not a feed.');

  const { code, stdout, stderr } = await runTrisage(['sync', '--from', folder], db.env);
  expect(code).toBe(2);
  expect(stdout).toMatch(/Skipped, as .*\n.*notes\.txt/);
  expect(stdout).toContain('2 records read, 1 invalid record skipped');
  expect(stdout).toContain('1 CVE changed.');
  expect(stderr).toMatch(/Failed: .*kev\.json: .*line 1/);
  expect((await server.local.get('/api/stats')).body).toMatchObject({ kev: 1, withEpss: 2 });
});

step('exits 2 when a publisher fails, and keeps its data', async () => {
  mock.failNext('/kev/', 403);
  const { code, stdout, stderr } = await runTrisage(['sync', '--json'], env);
  expect(code).toBe(2);
  expect(JSON.parse(stdout)).toMatchObject({ errors: [expect.stringContaining('403')], catalog: { kev: 1 } });
  expect(stderr).toContain('What failed was left as it was.');
});

step('starts a sync on request, refuses a second, and shows its progress', async () => {
  mock.failNext('/nvd/rest/', 'hang', Infinity);
  expect((await server.local.post('/api/sync/trigger')).status).toBe(200);
  expect((await server.local.post('/api/sync/trigger')).status).toBe(429);
  expect((await server.local.get('/api/audit?action=sync.trigger')).body.total).toBe(1);
  await eventually(async () =>
    expect(await status()).toMatchObject({
      running: true,
      jobs: {
        daily: { status: 'running', progress: expect.stringContaining('NVD: asking for the changes') },
      },
    }),
  );
});

step('stops on SIGTERM without waiting for a publisher that never answers', async () => {
  expect((await server.stop('SIGTERM')).code).toBe(0);
  server = await serveTrisage(db.env, ['serve', 'local-app']);
  expect(await status()).toMatchObject({
    running: false,
    jobs: { daily: { status: 'failed', error: expect.stringContaining('interrupted') } },
  });
});

(hasTinyproxy() ? it : it.skip)('syncs through HTTPS_PROXY, trusting NODE_EXTRA_CA_CERTS', async () => {
  await eventually(async () => expect((await status()).running).toBe(false));
  const { origin, pathname } = new URL(mock.urls.kev);
  const [front, proxy] = await Promise.all([TlsFront.start(origin), TestProxy.start()]);
  const caFile = join(db.dataDir, 'ca.pem');
  await writeFile(caFile, privateCa().ca);
  try {
    const { code } = await runTrisage(['sync'], {
      ...db.env,
      TRISAGE_KEV_URL: proxy.expose('kev.example.test', front.url + pathname),
      HTTPS_PROXY: proxy.url,
      NODE_EXTRA_CA_CERTS: caFile,
    });
    expect([code, proxy.requests]).toEqual([0, ['CONNECT kev.example.test:443']]);
  } finally {
    front.close();
    await proxy.stop();
  }
});
