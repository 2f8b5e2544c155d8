import { coverageOf, read } from '../../fixtures/json-reports';
import { SHORTFALLS } from '../../common/shortfalls';

const extra = {
  severity: 'ERROR',
  lines: 'requires login',
  fingerprint: 'requires login',
  metadata: { cve: 'CVE-2024-1000', cwe: ["CWE-89: Improper Neutralization ('SQL Injection')"] },
};
const result = { check_id: 'python.raw-query', path: './app.py', start: { line: 3, col: 1 }, extra };

it('reads a hit, and keeps an ignored one apart', async () => {
  const report = await read({
    results: [result, { ...result, extra: { ...extra, is_ignored: true } }],
    errors: [],
  });
  expect(report.findings).toMatchObject([
    { title: 'SQL Injection (raw-query)', location: 'app.py', severity: 'high', cveIds: ['CVE-2024-1000'] },
  ]);
  expect(Object.keys(report.findings[0].hit)).toEqual(['line', 'shape']);
  expect(report.suppressed).toHaveLength(1);
});

it('states the files that it read and those that it could not', async () => {
  const report = await read({
    results: [],
    errors: [{ level: 'warn', path: 'b.py' }],
    paths: { scanned: ['a.py', 'b.py'] },
  });
  expect(coverageOf(report)).toMatchObject([
    { reachable: true, extent: { scannedFiles: ['a.py', 'b.py'], skipped: ['b.py'] } },
  ]);
});

it.each([
  [[{ level: 'error', code: 7 }], SHORTFALLS.failed],
  [[], SHORTFALLS.empty],
])('does not take a run of no file with the errors %j for clean', async (errors, warning) => {
  const report = await read({ results: [], errors, paths: { scanned: [] } });
  expect([coverageOf(report)[0].reachable, report.warnings[0]]).toEqual([false, warning]);
});

it('reads a supply-chain result as a flaw in a package', async () => {
  const found_dependency = { package: 'example.test/gate', version: '1.6.3', ecosystem: 'gomod' };
  const metadata = {
    cve: 'CVE-2024-1000',
    ghsa: 'GHSA-2222-3333-4444',
    'sca-fix-versions': [{ 'example.test/gate': '1.9.1' }],
  };
  const sca_info = { dependency_match: { found_dependency, lockfile: 'go.mod' } };
  const report = await read({ results: [{ ...result, extra: { severity: 'WARNING', metadata, sca_info } }] });
  expect(report.findings).toMatchObject([
    {
      rule: 'CVE-2024-1000',
      aliases: ['GHSA-2222-3333-4444'],
      package: { purl: 'pkg:golang/example.test/gate@1.6.3', path: 'go.mod' },
      fixedVersion: '1.9.1',
      severity: 'medium',
    },
  ]);
});
