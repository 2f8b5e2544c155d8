import { coverageOf, read } from '../../fixtures/json-reports';
import { SHORTFALLS } from '../../common/shortfalls';

const named = { ecosystem: 'npm', name: '@acme/ui' };
const alert = {
  number: 1,
  state: 'open',
  html_url: 'https://github.com/acme/shop/security/dependabot/1',
  dependency: { package: named, manifest_path: 'package-lock.json' },
  security_advisory: { ghsa_id: 'GHSA-aaaa-bbbb-cccc', cve_id: 'CVE-2024-1000' },
  security_vulnerability: { severity: 'medium', first_patched_version: { identifier: '2.0.1' } },
};

it.each([
  ['a list', [alert], 'isUnproven'],
  ['a list of pages', [[alert], []], 'isUnproven'],
  ['one alert', alert, 'isIncomplete'],
  ['a webhook', { action: 'created', alert }, 'isIncomplete'],
])('reads %s', async (_name, content, limit) => {
  const report = await read(content);
  expect(report.findings).toMatchObject([
    { cveIds: ['CVE-2024-1000'], fixedVersion: '2.0.1', package: { purl: 'pkg:npm/%40acme/ui' } },
  ]);
  expect(coverageOf(report)).toMatchObject([
    { asset: { name: 'https://github.com/acme/shop' }, extent: { [limit]: true } },
  ]);
});

it.each([
  ['dismissed', 'inaccurate', 'dismissed'],
  ['dismissed', 'tolerable_risk', 'accepted'],
  ['auto_dismissed', null, 'accepted'],
])('takes an alert that is %s as %s for %s', async (state, dismissed_reason, decision) => {
  const { findings, suppressed } = await read([{ ...alert, state, dismissed_reason }]);
  expect([findings, suppressed[0].suppression.state]).toEqual([[], decision]);
});

it('warns of a list that just fills a page', async () => {
  expect((await read(Array(30).fill(alert))).warnings).toEqual([SHORTFALLS.page]);
});

it("reads a code-scanning alert's CVE, weakness and place", async () => {
  const rule = {
    id: 'CVE-2024-1000',
    severity: 'note',
    security_severity_level: 'critical',
    tags: ['external/cwe/cwe-079'],
  };
  const { findings } = await read([
    { state: 'open', rule, most_recent_instance: { location: { path: 'a.js', start_line: 4 } } },
  ]);
  expect(findings).toMatchObject([
    {
      cveIds: ['CVE-2024-1000'],
      cweIds: ['CWE-79'],
      severity: 'critical',
      location: 'a.js',
      hit: { line: 4 },
    },
  ]);
});

it("reads GraphQL's search, in which a total may show that a list is not whole", async () => {
  const node = {
    securityVulnerability: {
      severity: 'MODERATE',
      package: named,
      advisory: { ghsaId: 'GHSA-aaaa-bbbb-cccc' },
    },
  };
  const nodes = [
    {
      name: 'shop',
      vulnerabilityAlerts: { totalCount: 2, nodes: [node, { ...node, fixedAt: '2024-01-01' }] },
    },
    { name: 'blog', vulnerabilityAlerts: { totalCount: 2, nodes: [node] } },
  ];
  const report = await read({ data: { search: { nodes } } });
  expect(report.findings.map(({ severity }) => severity)).toEqual(['medium', 'medium']);
  expect(coverageOf(report).map(({ extent }) => extent)).toEqual([
    expect.objectContaining({ isUnproven: true }),
    { isIncomplete: true },
  ]);
});
