import { AssetsModule } from '@trisage/local/assets';
import { CvesModule } from '@trisage/local/cves';
import { FindingsModule } from '@trisage/local/findings';
import { ImportsModule } from '@trisage/local/imports';
import { localServer } from '@trisage/local/server';
import {
  cweCsv,
  daysAgo,
  examplePath,
  grypeReport,
  nessusReport,
  osvRecord,
  trivyReport,
} from '@trisage/testing';
import { TestServer } from '@trisage/testing-server';

const app = TestServer.use(localServer([CvesModule, ImportsModule, AssetsModule, FindingsModule]));
beforeAll(() => app.sync(examplePath('feeds')));

it("shows a CVE's actors, weaknesses and chain facts", async () => {
  await app.sync({ 'cwe.csv': cweCsv({ 'CWE-502': 'Unsafe unpacking' }) });
  const detail = await app.get('/api/cves/CVE-2021-44228');
  expect(detail).toMatchObject({
    chain: { requires: 'none', role: 'entry' },
    ransomwareSignal: true,
    chains: [],
  });
  expect(detail.actors[0]).toMatchObject({
    matchType: 'direct_cve',
    evidence: expect.any(String),
    url: expect.stringMatching(/^https:/),
  });
  expect(detail.weaknesses).toContainEqual({ id: 'CWE-502', name: 'Unsafe unpacking' });
  expect(detail.reasoning).toContain(detail.actors[0].actorName);
});

it("derives paths from a host's open findings, and the fix that breaks the most", async () => {
  const items = [
    { plugin: 1, cves: ['CVE-2021-44228'], solution: 'Upgrade to Log4j 2.16.0 or later.' },
    { plugin: 2, cves: ['CVE-2012-1823'], solution: 'Upgrade to PHP 5.4.3 or later.' },
    { plugin: 3, cves: ['CVE-2021-4034'], port: 0, solution: 'Upgrade to polkit 0.121 or later.' },
    { plugin: 4, cves: ['CVE-2016-2183', 'CVE-2099-0001'] },
  ];
  await app.import(
    nessusReport(daysAgo(2), [
      { fqdn: 'paths.test', items },
      { fqdn: 'entry-only.test', items: items.slice(0, 1) },
    ]),
  );
  const pathsOf = async (name) => app.get(`/api/assets/${(await app.assets(name))[0].id}/paths`);

  const found = await pathsOf('paths.test');
  expect(found.paths.map(({ entry, escalation }) => [entry.cveId, escalation.cveId])).toEqual([
    ['CVE-2021-44228', 'CVE-2021-4034'],
    ['CVE-2012-1823', 'CVE-2021-4034'],
  ]);
  expect(found).toMatchObject({
    derived: true,
    unassessedCves: 1,
    bestFix: { action: 'Upgrade polkit to 0.121', pathsBroken: 2 },
  });
  expect(await pathsOf('entry-only.test')).toMatchObject({ total: 0, paths: [], bestFix: null });

  await app.post(`/api/findings/${found.bestFix.findingIds[0]}`, {
    state: 'dismissed',
    reason: 'Not installed.',
  });
  expect((await pathsOf('paths.test')).total).toBe(0);
  expect((await app.api.get('/api/assets/999/paths')).status).toBe(404);
});

it('finds the CVE behind an advisory, for findings old and new', async () => {
  const GHSA = 'GHSA-2222-3333-4444';
  const report = (image) => trivyReport(daysAgo(2), `${image}:1`, [{ id: GHSA, severity: 'UNKNOWN' }]);
  await app.import(report('before/app'));
  expect((await app.api.get(`/api/cves/${GHSA}`)).status).toBe(404);

  await app.sync({
    'osv.json': osvRecord({
      id: 'GO-2026-0001',
      aliases: [GHSA, 'CVE-2021-44228'],
      related: ['CVE-2014-0160'],
    }),
  });
  const resolved = { cveIds: ['CVE-2021-44228'], band: 'ACT' };
  expect(await app.findings('before/app')).toMatchObject([resolved]);
  for (const id of [GHSA.toLowerCase(), 'GO-2026-0001'])
    expect((await app.get(`/api/cves/${id}`)).id).toBe('CVE-2021-44228');

  await app.import(report('after/app'));
  await app.import(grypeReport(daysAgo(1), 'after/app:1', [{ id: 'CVE-2021-44228' }]));
  expect(await app.findings('after/app')).toMatchObject([{ ...resolved, scanners: ['grype', 'trivy'] }]);
});
