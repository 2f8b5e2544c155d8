import { AssetsModule } from '@trisage/local/assets';
import { CvesModule } from '@trisage/local/cves';
import { FindingsModule } from '@trisage/local/findings';
import { ImportsModule } from '@trisage/local/imports';
import { localServer } from '@trisage/local/server';
import { daysAgo, examplePath, nessusReport, trivyReport } from '@trisage/testing';
import { TestServer } from '@trisage/testing-server';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';

const REPORTS = ['office-network.nessus', 'web-shop.trivy.json'].map((name) => examplePath('reports', name));
const app = TestServer.use(localServer([CvesModule, ImportsModule, AssetsModule, FindingsModule]));

beforeAll(async () => {
  await app.sync(examplePath('feeds'));
  for (const path of REPORTS) await app.import(readFileSync(path), { filename: basename(path) });
});

describe('on the example reports', () => {
  it('lists the formats, and the imports under both names', async () => {
    expect((await app.get('/api/scanner/formats')).formats).toHaveLength(27);
    const list = await app.get('/api/scanner/imports');
    expect(list).toMatchObject({
      total: 2,
      imports: [
        { importId: 2, format: 'trivy' },
        { importId: 1, totalFindings: 20 },
      ],
    });
    expect(await app.get('/api/assets/imports')).toEqual(list);
  });

  it("pages and filters an import's items", async () => {
    const all = await app.get('/api/scanner/imports/1');
    expect([all.total, all.findings.length, all.cves.length]).toEqual([20, 20, 10]);
    expect(all.findings[0]).toMatchObject({
      severity: 'critical',
      band: 'ACT',
      evidence: expect.stringContaining('2.14.1'),
    });
    expect((await app.get('/api/scanner/imports/1?limit=2&offset=3')).findings).toEqual(
      all.findings.slice(3, 5),
    );
    for (const [filter, total] of [
      ['severity=HIGH', 6],
      ['triageStatus=untriaged', 20],
      ['triageStatus=pending', 0],
    ]) {
      expect((await app.get(`/api/scanner/imports/1?${filter}`)).total).toBe(total);
    }
  });

  it.each(['scanner/imports/9', 'assets/imports/9/risk-hosts', 'assets/99', 'findings/999'])(
    'has no %s',
    async (path) => {
      expect((await app.api.get(`/api/${path}`)).status).toBe(404);
      expect((await app.api.get(`/api/${path.replace(/\d+/, '1e99')}`)).status).toBe(400);
    },
  );

  it("ranks an import's hosts, within the band of their worst finding", async () => {
    const { hosts } = await app.get('/api/assets/imports/1/risk-hosts');
    const intranet = hosts.find(({ name }) => name === 'intranet.example.com');
    expect(intranet).toMatchObject({
      band: 'ACT',
      cveCount: 4,
      kevCount: 3,
      maxEpss: 0.99999,
      ransomwareSignal: true,
      wormable: false,
    });
    expect(intranet.topCves[0].id).toBe('CVE-2021-44228');
    expect(hosts.at(-1)).toMatchObject({ name: '192.0.2.50', band: 'MONITOR', maxEpss: null, topCves: [] });
  });

  it('counts as the list of findings does', async () => {
    const { findings } = await app.get('/api/findings');
    expect(await app.get('/api/assets/stats')).toMatchObject({
      totalAssets: 6,
      totalImports: 2,
      openFindings: 24,
      uniqueCVEs: 16,
      kevFindings: findings.filter(({ isKev }) => isKev).length,
      bands: { ACT: findings.filter(({ band }) => band === 'ACT').length },
    });
  });

  it('filters by KEV and by deadline', async () => {
    const { findings } = await app.get('/api/findings');
    const [, middle] = [...new Set(findings.map(({ dueAt }) => dueAt))].sort();
    for (const [filter, passes] of [
      ['kev=1', ({ isKev }) => isKev],
      ['kev=0', ({ isKev }) => !isKev],
      [`dueBefore=${middle}`, ({ dueAt }) => dueAt < middle],
    ]) {
      const wanted = findings.filter(passes);
      expect(wanted.length).toBeGreaterThan(0);
      expect(await app.get(`/api/findings?${filter}`)).toEqual({ total: wanted.length, findings: wanted });
    }
  });

  it("ends a CVE's history at its present score", async () => {
    const { remedioScore, epssScore } = await app.get('/api/cves/CVE-2021-44228');
    expect(await app.get('/api/cves/cve-2021-44228/history')).toMatchObject({
      total: 1,
      days: [{ score: remedioScore, band: 'ACT', epss: epssScore, isKev: true }],
    });
    expect((await app.api.get('/api/cves/CVE-2021-999999/history')).status).toBe(404);
  });

  it('puts every fixable finding in exactly one fix', async () => {
    const { fixes, withoutFix } = await app.get('/api/fixes');
    const { findings } = await app.get('/api/findings');
    const byNumber = (a, b) => a - b;
    expect(fixes.flatMap(({ findingIds }) => findingIds).sort(byNumber)).toEqual(
      findings
        .filter(({ fixAvailable }) => fixAvailable)
        .map(({ id }) => id)
        .sort(byNumber),
    );
    expect(withoutFix).toBe(1);
    for (const { worstFindingId, score, title } of fixes)
      expect(findings.find(({ id }) => id === worstFindingId)).toMatchObject({ score, title });
    expect(fixes[0]).toMatchObject({
      action: 'Upgrade org.apache.logging.log4j:log4j-core to 2.16.0',
      cveIds: ['CVE-2021-44228', 'CVE-2021-45046'],
    });
  });
});

it(
  'tells what changed since a date, and what fell due',
  app.isolated(async () => {
    await app.import(
      nessusReport(daysAgo(63), [
        { fqdn: 'due.test', items: [{ plugin: 1 }, { plugin: 2 }, { plugin: 3, severity: 0 }] },
      ]),
    );
    await app.import(nessusReport(daysAgo(1), [{ fqdn: 'due.test', items: [{ plugin: 1 }] }]));
    const since = async (time) => app.get(`/api/changes?asset=due.test&since=${time}`);
    expect((await since(daysAgo(4))).changes).toMatchObject([
      { type: 'fixed' },
      { type: 'new' },
      { type: 'new' },
      { type: 'overdue', at: daysAgo(3) },
    ]);
    expect((await since(daysAgo(2).slice(0, 10))).counts).toMatchObject({ new: 2, fixed: 1, overdue: 0 });
    expect((await since(daysAgo(-1))).total).toBe(0);
    expect((await app.api.get('/api/changes?since=yesterday')).body.field).toBe('since');
  }),
);

it(
  'keeps one asset for a hundred builds, and stores little more than for one',
  app.isolated(async () => {
    const storedBytes = async () => {
      const tables = [
        'flaw',
        ...['scan_import', 'asset', 'asset_event', 'observation', 'finding', 'finding_change'].map(
          (name) => `${name}_row`,
        ),
      ];
      const sizes = tables.map((table) => `(SELECT coalesce(sum(pg_column_size(t.*)), 0) FROM ${table} t)`);
      return (await app.platform.database.query(`SELECT ${sizes.join(' + ')} AS bytes`))[0].bytes;
    };
    const flaws = Array.from({ length: 300 }, (_, n) => ({
      id: `CVE-2099-${2000 + n}`,
      name: `package-${n % 60}`,
      fixed: '2.0.0',
    }));
    const build = (number) => app.import(trivyReport(daysAgo(101 - number), `hundred/app:${number}`, flaws));
    const empty = await storedBytes();
    await build(1);
    const one = (await storedBytes()) - empty;
    for (let number = 2; number <= 100; number++) await build(number);
    const hundred = (await storedBytes()) - empty;
    expect(hundred / one).toBeLessThan(1.5);
    expect(await app.assets('hundred/app')).toMatchObject([
      { openFindings: 300, attributes: { tag: '100' } },
    ]);
    expect((await app.findings('hundred/app'))[0]).toMatchObject({
      firstSeen: daysAgo(100),
      lastSeen: daysAgo(1),
    });
  }),
);
