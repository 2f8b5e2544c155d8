import { AssetsModule } from '@trisage/local/assets';
import { FindingsModule } from '@trisage/local/findings';
import { ImportsModule } from '@trisage/local/imports';
import { localServer } from '@trisage/local/server';
import { TestServer } from '@trisage/testing-server';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const read = (name) => readFileSync(join(__dirname, 'fixtures/cases', name));
const CASES = JSON.parse(read('cases.json').toString());

const app = TestServer.use(localServer([ImportsModule, AssetsModule, FindingsModule]));
app.resetAfter('each');

const closesNothing = ({ last }) => expect(last.fixed).toBe(0);
const closesNothingAndWarns = ({ last }) => expect([last.fixed, last.warnings.length > 0]).toEqual([0, true]);
const valuesOf = (list, field) => list.map((one) => one[field]).sort();

/** What each case's `expected` says. */
const CHECKS = {
  'nessus-two-names-one-address': ({ last, findings }) =>
    expect([last.assets, valuesOf(findings, 'asset')]).toEqual([2, ['blog.example.com', 'shop.example.com']]),
  'nessus-shared-fqdn-closes-neighbour': ({ listed }) =>
    expect(listed.map(({ asset, rule }) => `${rule} ${asset}`).sort()).toEqual([
      '900001 store.example.com',
      '900002 news.example.com',
    ]),
  'trivy-two-repositories-one-folder': closesNothing,
  'openvas-first-page-only': closesNothingAndWarns,
  'sarif-categories': ({ findings }) => expect(valuesOf(findings, 'state')).toEqual(['open', 'open']),
  'trivy-multi-arch': closesNothing,
  'trivy-parallel-tags': closesNothingAndWarns,
  'trivy-suppressed-counts-as-fixed': (result) => {
    closesNothingAndWarns(result);
    expect(result.findings).toMatchObject([{ state: 'accepted', decision: { source: 'report' } }]);
  },
  'cyclonedx-project-level-vex': ({ findings }) =>
    expect(findings.map(({ location, state }) => `${location} ${state}`).sort()).toEqual([
      'example-cli open',
      'example-ui dismissed',
    ]),
  'sarif-new-hit-inherits-dismissal': ({ findings }) =>
    expect(findings.map(({ line, state }) => `${line} ${state}`).sort()).toEqual([
      '12 dismissed',
      '140 open',
    ]),
  'sarif-two-uri-bases': ({ findings }) =>
    expect(valuesOf(findings, 'location')).toEqual(['billing/src/index.js', 'search/src/index.js']),
  'sarif-one-result-three-files': ({ findings }) =>
    expect(valuesOf(findings, 'location')).toEqual(['src/a.js', 'src/b.js', 'src/c.js']),
  'osv-fix-is-a-downgrade': ({ findings, fixes }) => {
    expect(findings[0].fixedVersion).toBeNull();
    expect(valuesOf(fixes, 'fixedVersion')).not.toContain('2.9.4');
  },
  'osv-ubuntu-pro-fix': ({ findings }) => expect(findings[0].fixedVersion).toBe('245.4-4ubuntu3.24+esm1'),
  'trivy-fixed-version-is-a-constraint': ({ fixes }) =>
    expect(fixes).toContainEqual(
      expect.objectContaining({ package: 'activesupport', fixedVersion: '6.1.7.1' }),
    ),
  'openvex-other-arch-and-distro': ({ last, findings }) =>
    expect([last.dismissed, findings[0].state]).toEqual([0, 'open']),
  'openvex-one-statement-per-version': ({ last, listed }) =>
    expect([last.unmatched, listed]).toEqual([[], []]),
  'osv-unrated-advisory-hidden': ({ listed, fixes }) => {
    expect(listed).toContainEqual(expect.objectContaining({ rule: 'GO-2026-9001', severity: 'unknown' }));
    expect(valuesOf(fixes, 'fixedVersion')).toContain('1.2.1');
  },
  'osv-clean-scan-refused': ({ last }) => expect(last).toMatchObject({ format: 'osv', totalFindings: 0 }),
  'inventory-owner-no-break-space': async () =>
    expect((await app.get('/api/assets?owner=Web%20team')).total).toBe(2),
  'pull-request-image-closes-production': closesNothing,
  'two-injections-in-one-file': ({ last }) => expect(last.new).toBe(2),
  'windows-cumulative-updates': ({ fixes, listed }) =>
    expect(fixes).toMatchObject([{ action: expect.stringContaining('5033371'), findings: listed.length }]),
  'successful-patch-run-is-held': ({ last }) => expect(last).toMatchObject({ fixed: 36, held: 0 }),
};

async function upload(name, query = {}) {
  const route = { openvex: '/api/vex', inventory: '/api/assets/import' }[name.split('-')[0]];
  const { status, body } = await app.api.upload(route ?? '/api/scanner/import', name, read(name), query);
  expect([name, status]).toEqual([name, 200]);
  return body;
}

it.each(CASES)('$name', async ({ name, files, query }) => {
  let last;
  for (const file of files) {
    if (last && name === 'sarif-new-hit-inherits-dismissal') {
      const [{ id }] = (await app.get('/api/findings')).findings;
      await app.post(`/api/findings/${id}`, { state: 'dismissed', reason: 'The input is a constant.' });
    }
    last = await upload(file, query);
  }
  await CHECKS[name]({
    last,
    findings: (await app.get('/api/findings?state=all')).findings,
    listed: (await app.get('/api/findings')).findings,
    fixes: (await app.get('/api/fixes')).fixes,
  });
});

it("keeps both of Dependency-Track's decisions, and names the report as their source", async () => {
  await upload('dtrack-vdr.cdx.json');
  const { findings } = await app.get('/api/findings?state=all');
  expect(
    findings.map(({ rule, state, decision }) => [rule, state, decision.source, decision.reason]).sort(),
  ).toEqual([
    [
      'CVE-2020-8203',
      'accepted',
      'report',
      expect.stringMatching(/dtrack-vdr.cdx.json.*Accepted by the CISO/),
    ],
    ['CVE-2021-23337', 'dismissed', 'report', expect.stringMatching(/dtrack-vdr.cdx.json.*is never called/)],
  ]);
});

it('puts the ways in above the hygiene, and the backdoor first, with no intelligence', async () => {
  await upload('inversions.nessus');
  const { findings } = await app.get('/api/findings');
  expect(findings.map(({ band }) => band)).toEqual([
    'ACT',
    'ATTEND',
    'ATTEND',
    'ATTEND',
    'MONITOR',
    'MONITOR',
    'MONITOR',
  ]);
  expect(findings.slice(0, 4).map(({ location }) => location)).toEqual([
    '1524/tcp',
    '3306/tcp',
    '3307/tcp',
    '445/tcp',
  ]);
});
