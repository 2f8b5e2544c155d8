import { coverageOf, read } from '../../fixtures/json-reports';
import { SHORTFALLS } from '../../common/shortfalls';

const scan = {
  scanner: { id: 'gemnasium' },
  type: 'dependency_scanning',
  status: 'success',
  end_time: '2024-05-01T10:00:00',
};

it('reads a dependency of a report with no scan', async () => {
  const report = await read({
    version: '2.0',
    vulnerabilities: [
      {
        category: 'dependency_scanning',
        cve: 'CVE-2000-0001',
        severity: 'High',
        solution: 'Upgrade to versions 2.3.2, 2.17.1 or above.',
        identifiers: [
          { type: 'gemnasium', value: 'x' },
          { type: 'cve', value: 'CVE-2024-1000' },
        ],
        location: { file: 'pom.xml', dependency: { package: { name: 'org.acme/core' }, version: '2.0' } },
      },
    ],
  });
  expect(report.tool).toBe('dependency_scanning');
  expect(report.findings).toMatchObject([
    { location: 'org.acme:core', cveIds: ['CVE-2024-1000'], fixedVersion: '2.3.2, 2.17.1' },
  ]);
});

it('keeps nothing of a secret', async () => {
  const secret = {
    category: 'secret_detection',
    description: 'hunter2',
    raw_source_code_extract: 'hunter2',
    severity: 'Critical',
    identifiers: [{ type: 'gitleaks_rule_id', value: 'AWS' }],
    location: { file: '.env', start_line: 2 },
  };
  const { findings } = await read({ vulnerabilities: [secret] });
  expect(findings).toMatchObject([{ kind: 'secret', evidence: 'Line 2' }]);
  expect(JSON.stringify(findings)).not.toContain('hunter2');
});

it.each([
  ['success', true, []],
  ['failure', false, [SHORTFALLS.failed]],
])('reads an empty report that ended in %s', async (status, reachable, warnings) => {
  const report = await read({ version: '15.0.0', vulnerabilities: [], scan: { ...scan, status } });
  expect([coverageOf(report), report.warnings]).toMatchObject([
    [{ reachable, scannedAt: '2024-05-01T10:00:00.000Z' }],
    warnings,
  ]);
});

it('does not take a search for secrets for one of the whole repository', async () => {
  const scan = { scanner: { id: 'gitleaks' }, type: 'secret_detection' };
  expect(coverageOf(await read({ vulnerabilities: [], scan }))[0].extent).toEqual({ isUnproven: true });
});

it("leaves the version out of a container finding's title", async () => {
  const item = {
    message: 'CVE-2024-1000 in curl-7.88-1',
    identifiers: [{ type: 'cve', value: 'CVE-2024-1000' }],
    location: { image: 'shop:1', dependency: { package: { name: 'curl' }, version: '7.88-1' } },
  };
  expect((await read({ vulnerabilities: [item] })).findings[0].title).toBe('CVE-2024-1000 in curl');
});
