import { coverageOf, fixtureOf, read } from '../../fixtures/json-reports';
import { SHORTFALLS } from '../../common/shortfalls';

it('reads XML, and keeps the version out of the location', async () => {
  const report = await read(fixtureOf('dependency-check', 'shop.xml'));
  expect(report.findings).toMatchObject([
    {
      location: 'core',
      installedVersion: '2.0.1',
      fixedVersion: '2.0.2',
      severity: 'high',
      cvssScore: 5,
      detection: { confidence: 'tentative' },
    },
  ]);
  expect(report.suppressed).toMatchObject([{ rule: 'CVE-2024-2000', suppression: { state: 'dismissed' } }]);
});

it("reads JSON's suppressions, and an analyser's failure", async () => {
  const dependencies = [
    { packages: [{ id: 'pkg:npm/a@1.0.0' }], suppressedVulnerabilities: [{ name: '1500' }] },
  ];
  const report = await read({
    reportSchema: '1.1',
    scanInfo: { analysisExceptions: [{ exception: {} }] },
    dependencies,
  });
  expect(report.suppressed).toMatchObject([{ rule: 'NPM-1500', location: 'a' }]);
  expect([coverageOf(report)[0].reachable, report.warnings[0]]).toEqual([false, SHORTFALLS.failed]);
});
