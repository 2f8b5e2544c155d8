import {
  daysAgo,
  examplePath,
  grypeReport,
  LocalAppDriver,
  osvRecord,
  runTrisage,
  scenario,
  trivyReport,
  vulnCheckKev,
} from '@trisage/testing';
import { readFileSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';

const REPORTS = ['office-network.nessus', 'web-shop.trivy.json'].map((name) => examplePath('reports', name));
const GHSA = 'GHSA-2222-3333-4444';
const step = scenario();
let app;

const trisage = (...args) => runTrisage(args, app.database.env);
const first = async (image) => (await app.findings(image))[0];

beforeAll(async () => {
  app = await LocalAppDriver.start();
  const folder = join(app.database.dataDir, 'feeds');
  await cp(examplePath('feeds'), folder, { recursive: true });
  await app.file(JSON.stringify(osvRecord({ id: GHSA, aliases: ['CVE-2021-44228'] })), 'feeds/osv.json');
  await app.file(JSON.stringify(vulnCheckKev({ 'CVE-2025-900002': '2026-01-05' })), 'feeds/vulncheck.json');
  expect((await trisage('sync', '--from', folder)).code).toBe(0);
});
afterAll(() => app.stop());

step('imports a folder beside the running server, whose fix plan rank prints too', async () => {
  expect(await trisage('import', examplePath('reports'))).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('20 new'),
  });
  const { fixes } = await app.get('/api/fixes');
  const ranked = JSON.parse((await trisage('rank', '--by-fix', '--json', ...REPORTS)).stdout);
  expect(ranked.fixes).toEqual(fixes.map(({ findingIds, worstFindingId, ...fix }) => fix));
});

step('imports the good files of a folder and names the bad one', async () => {
  const good = await app.file(trivyReport(daysAgo(1), 'cli/app:1', [{ id: 'CVE-2099-0001' }]));
  const bad = await app.file(readFileSync(REPORTS[0]).subarray(0, 3000), 'cut.nessus');
  const { code, stdout } = await trisage('import', bad, good, '--json');
  expect(code).toBe(2);
  expect(JSON.parse(stdout)).toMatchObject({
    imports: [{ new: 1 }],
    failures: [{ file: bad, error: expect.stringMatching(/^line \d+/) }],
  });
});

step(
  "ranks by an advisory's CVE and by VulnCheck's list, from the database and from the server",
  async () => {
    const flaws = [
      { id: GHSA, severity: 'UNKNOWN' },
      { id: 'CVE-2025-900002', name: 'other' },
    ];
    const path = await app.file(trivyReport(daysAgo(2), 'ranked/app:1', flaws));
    for (const flags of [[], ['--server', app.api.url]]) {
      expect(JSON.parse((await trisage('rank', '--json', path, ...flags)).stdout).findings).toMatchObject([
        { cveIds: ['CVE-2021-44228'], band: 'ACT' },
        { band: 'ACT', reasoning: expect.stringContaining('VulnCheck KEV') },
      ]);
    }
  },
);

step("lets rank use a server's intelligence, context and decisions, and stores nothing", async () => {
  const flaws = [
    { id: 'CVE-2012-1823', name: 'a' },
    { id: 'CVE-2099-0931', name: 'b' },
  ];
  await app.import(trivyReport(daysAgo(9), 'remote/app:1', flaws));
  const [act, other] = await app.findings('remote/app');
  await app.post(`/api/assets/${act.assetId}`, { owner: 'Shop', context: { internet_facing: true } });
  await app.post(`/api/findings/${other.id}`, { state: 'dismissed', reason: 'Test code.' });
  const imports = (await app.get('/api/scanner/imports')).total;

  const report = await app.file(grypeReport(daysAgo(0), 'remote/app:2', flaws));
  const args = ['rank', report, '--json', '--server', app.api.url, '--fail-on', 'ACT', '--allow-stale'];
  const { code, stdout } = await runTrisage(args, { TRISAGE_DATA_DIR: `${report}-unused` });
  expect(code).toBe(1);
  const { score } = await first('remote/app');
  expect(score).toBeGreaterThan(act.score);
  expect(JSON.parse(stdout)).toMatchObject({
    leftOut: { decided: 1 },
    findings: [{ cveIds: ['CVE-2012-1823'], score, owner: 'Shop' }],
  });
  expect((await app.get('/api/scanner/imports')).total).toBe(imports);
});

step('voids the old token on `token reset`, and lets rank in with the new one', async () => {
  const old = 'a-token-of-some-length';
  await app.post('/api/config/deployment', { mode: 'production', accessToken: old });
  const token = (await trisage('token', 'reset')).stdout.trim();
  expect((await app.api.get('/api/me', { 'x-access-token': old })).status).toBe(401);
  const made = await app.api.post(
    '/api/tokens',
    { name: 'job', role: 'import' },
    { 'x-access-token': token },
  );
  const ranked = await runTrisage(['rank', REPORTS[0], '--server', app.api.url], {
    TRISAGE_ACCESS_TOKEN: made.body.token,
  });
  expect(ranked.code).toBe(0);
});
