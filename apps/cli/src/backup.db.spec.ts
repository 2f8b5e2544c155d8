import { withFileImporter } from '@trisage/local/imports';
import { OverlaidCatalog } from '@trisage/local/overlay';
import { ApiKeys } from '@trisage/intel/access';
import { restore } from '@trisage/server/backup';
import { BUNDLE, catalogServices } from '@trisage/server/catalog';
import { Platform, readPrivateKeyFile, Settings, withSeal, writeArchive } from '@trisage/server/platform';
import {
  eventually,
  examplePath,
  Receiver,
  runTrisage,
  scenario,
  serveTrisage,
  testDatabase,
} from '@trisage/testing';
import { generateKeyPairSync } from 'node:crypto';
import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { loadUserTables } from './user-tables';

const SECRET = {
  TRISAGE_SECRET_KEY: 'the key of the first install',
  TRISAGE_PUBLIC_URL: 'https://intel.example.com',
};
const LOCAL = [
  'findings?state=all',
  'assets',
  'fixes',
  'triage',
  'audit',
  'webhooks',
  'connectors',
  'config/settings',
  'scanner/imports',
  'scanner/mappings',
  'cves/search?q=log4j',
  'cves/exploited',
  'metrics/heatmap',
];
const INTEL = ['cve?limit=100', 'context/CVE-2021-44228', 'bulk/manifest'];
const signing = generateKeyPairSync('ed25519');
const SCORES =
  'SELECT cve_key, score, band, epss, is_kev, has_exploit, text_digest, facts_digest, (SELECT day FROM catalog) FROM cve_score ORDER BY 1';
const step = scenario();
let source, target, servers, receiver, key, scores;

const pathOf = (name) => join(source.dataDir, name);
async function withPlatform(env, work) {
  const platform = await Platform.open(new Settings(env));
  return work(platform).finally(() => platform.close());
}
async function answersOf({ local, intel }) {
  const answers = {};
  const keep = (path, { status, body }) => {
    expect([path, status]).toEqual([path, 200]);
    answers[path] = body;
  };
  for (const path of LOCAL) keep(path, await local.get(`/api/${path}`));
  for (const path of INTEL) keep(path, await intel.get(`/v1/${path}`, { authorization: `Bearer ${key}` }));
  return answers;
}

// The source is always embedded, so the run on PostgreSQL is a move from one to the other.
beforeAll(async () => {
  [source, target, receiver] = await Promise.all([
    testDatabase({ embedded: true }),
    testDatabase(),
    Receiver.start(),
  ]);
  await writeFile(pathOf('bundle.key'), signing.privateKey.export({ type: 'pkcs8', format: 'pem' }));
  Object.assign(source.env, SECRET, { TRISAGE_BUNDLE_KEY_FILE: pathOf('bundle.key') });
  Object.assign(target.env, SECRET);
  servers = await serveTrisage(source.env);
  await withPlatform(source.env, async (platform) => {
    const { sync } = catalogServices(platform);
    await sync.run({ job: 'files', from: examplePath('feeds'), asOf: '2026-08-21' });
    await withFileImporter(platform, new OverlaidCatalog(platform.database, platform.clock), (importFile) =>
      importFile(examplePath('reports', 'office-network.nessus')),
    );
    key = await new ApiKeys(platform.database, platform.clock).issue({
      email: 'pro@example.com',
      tier: 'enterprise',
    });
    scores = await platform.database.query(SCORES);
  });
  await servers.local.post('/api/config/settings', { companyName: 'Zoë "&" Söhne\\' });
  await servers.local.post('/api/triage', { cveId: 'CVE-2021-44228', notes: 'Two\nlines' });
  const marked = await servers.local.post('/api/cves/CVE-2025-900001/exploited', { reason: 'Incident 41' });
  expect(marked.body).toMatchObject({ reason: 'Incident 41' });
  await servers.local.post('/api/webhooks', { url: receiver.url('/kept'), events: [] });
  const connector = { type: 'github', url: receiver.url('/orgs/acme'), token: 'a token', schedule: 'manual' };
  expect((await servers.local.post('/api/connectors', connector)).body.hasCredentials).toBe(true);
  const mapping = {
    name: 'Audit',
    header: ['Flaw', 'Prio'],
    columns: { title: 'Flaw', severity: 'Prio' },
    severities: { P1: 'critical' },
  };
  expect((await servers.local.post('/api/scanner/mappings', mapping)).body).toMatchObject(mapping);
  await servers.local.delete(
    `/api/webhooks/${(await servers.local.post('/api/webhooks', { url: receiver.url('/deleted') })).body.id}`,
  );
  await eventually(async () =>
    expect((await servers.intel.get('/v1/bundle', { authorization: `Bearer ${key}` })).status).toBe(200),
  );
});
afterAll(async () => {
  await servers.stop();
  await Promise.all([source.drop(), target.drop(), receiver.stop()]);
});

step("reaches another install's scores from its bundle, and only from one that it can trust", async () => {
  const publicKey = signing.publicKey.export({ type: 'spki', format: 'der' }).toString('base64');
  const env = {
    ...target.env,
    TRISAGE_BUNDLE_PUBLIC_KEY: publicKey,
    TRISAGE_INTEL_URL: servers.intel.url,
    TRISAGE_INTEL_KEY: key,
  };
  expect((await runTrisage(['bundle', pathOf('unsigned')], source.env)).stdout).toMatch(/not signed/);
  expect(() => readPrivateKeyFile(pathOf('no.key'), 'SETTING')).toThrow(/^SETTING names .*no such file/);
  expect(() => readPrivateKeyFile(pathOf('unsigned'), '--key')).toThrow(/unsigned: This is not an Ed25519/);
  await withPlatform(env, async (platform) => {
    const { sync } = catalogServices(platform);
    expect(await sync.run({ job: 'files', from: pathOf('unsigned') })).toMatchObject({
      day: null,
      errors: [expect.stringMatching(/not signed/)],
    });
    expect(await sync.run({ job: 'daily' })).toMatchObject({ errors: [], changed: scores.length });
    expect(await platform.database.query(SCORES)).toEqual(scores);
    expect(await sync.run({ job: 'fresh' })).toMatchObject({ errors: [], feeds: [] });
    expect(await sync.run({ job: 'files', from: pathOf('unsigned'), bundleKey: null })).toMatchObject({
      errors: [],
      changed: 0,
      skipped: [],
    });

    await mkdir(pathOf('two'));
    for (const [name, day] of Object.entries({ first: '2026-08-23', second: '2026-08-22' })) {
      const lines = [{ ...BUNDLE, day }, { advisories: [] }].map((entry) => JSON.stringify(entry));
      await writeArchive(pathOf(`two/${name}`), withSeal(lines, signing.privateKey));
    }
    expect(await sync.run({ job: 'files', from: pathOf('two') })).toMatchObject({ day: '2026-08-23' });

    platform.settings.intel.key = 'cvk_wrong';
    expect((await sync.run({ job: 'daily' })).errors).toEqual([
      expect.stringMatching(/401.*TRISAGE_INTEL_KEY/),
    ]);
  });
});

step('gives the same answers after a backup of the running servers is restored', async () => {
  const before = await answersOf(servers);
  expect(before['findings?state=all'].total).toBeGreaterThan(10);
  expect((await runTrisage(['backup', pathOf('backup')], source.env)).code).toBe(0);
  expect(
    await withPlatform(source.env, (platform) => restore(platform, pathOf('backup'), { force: true })).catch(
      String,
    ),
  ).toMatch(/Stop it first/);
  await servers.stop();

  expect(
    await runTrisage(['restore', pathOf('backup'), '--force'], {
      ...target.env,
      TRISAGE_SECRET_KEY: 'another key',
    }),
  ).toMatchObject({ code: 2, stderr: expect.stringContaining('TRISAGE_SECRET_KEY') });
  expect(await runTrisage(['restore', pathOf('backup'), '--force'], target.env)).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Restored/),
  });
  servers = await serveTrisage(target.env);
  expect(await answersOf(servers)).toEqual(before);
  expect((await servers.local.post('/api/webhooks/1/test')).body.success).toBe(true);
  expect((await servers.local.post('/api/webhooks', { url: receiver.url('/new') })).body.id).toBe(3);
  await servers.stop();
});

it("knows which tables hold users' work", async () => {
  expect((await loadUserTables()).toSorted().join(' ')).toBe(
    'account asset_row audit_entry cve_coverage cve_mark cve_overlay licence scan_import_row validated_chain',
  );
});

step('takes the backups of earlier releases', () =>
  withPlatform(target.env, async (platform) => {
    const count = async (table) => (await platform.database.query(`SELECT count(*) FROM ${table}`))[0].count;
    const fixtures = join(__dirname, 'fixtures', 'backups');
    const releases = await readdir(fixtures);
    expect(releases).not.toEqual([]);
    for (const name of releases) {
      await restore(platform, join(fixtures, name), { force: true, withoutSecrets: true });
      expect(await Promise.all(['finding', 'triage_item', 'local_webhook', 'api_key'].map(count))).toEqual([
        20, 1, 1, 1,
      ]);
      expect((await catalogServices(platform).catalog.get('CVE-2021-44228')).kev.dateAdded).toBe(
        '2021-12-10',
      );
    }
  }),
);
