import { coverageOf, read } from '../../fixtures/json-reports';

it("reads version 7's advisories, but not the names that point to them", async () => {
  const via = {
    name: 'a',
    url: 'https://github.com/advisories/GHSA-aaaa-bbbb-cccc',
    severity: 'moderate',
    range: '>=1.0.0 <1.2.3',
  };
  const vulnerabilities = {
    a: { severity: 'high', via: [via], fixAvailable: { name: 'b', version: '5.0.0' } },
    b: { via: ['a'] },
  };
  expect((await read({ auditReportVersion: 2, vulnerabilities })).findings).toMatchObject([
    {
      rule: 'GHSA-aaaa-bbbb-cccc',
      severity: 'medium',
      fixedVersion: '1.2.3',
      solution: 'Upgrade b to 5.0.0.',
    },
  ]);
});

it('gives each installed version of version 6 a finding', async () => {
  const findings = ['1.0.0', '1.0.0', '2.0.0'].map((version) => ({ version }));
  const report = await read({
    actions: [],
    advisories: { 7: { id: 7, module_name: 'a', severity: 'low', patched_versions: '<0.0.0', findings } },
  });
  expect(report.findings).toMatchObject(
    ['1.0.0', '2.0.0'].map((installedVersion) => ({
      rule: 'NPM-7',
      installedVersion,
      detection: { fixState: 'not_fixed' },
    })),
  );
});

it('tells a clean audit from one that failed', async () => {
  expect(coverageOf(await read({ auditReportVersion: 2, vulnerabilities: {} }))).toMatchObject([
    { reachable: true },
  ]);
  await expect(read({ error: { code: 'ENOLOCK' } })).rejects.toThrow(/not a known kind/);
});

it.each([
  [{ dependencies: { prod: 3, dev: 0, optional: 0, peer: 0 } }, undefined],
  [{ dependencies: { prod: 3, dev: 2, optional: 0, peer: 0 } }, true],
  [{ dependencies: 3, devDependencies: 2 }, undefined],
  [{ dependencies: 3, devDependencies: 0 }, true],
  [{ dependencies: '3', devDependencies: '0' }, true],
])('knows from %j whether packages may have been omitted', async (metadata, mayBeNarrowed) => {
  const report = await read({ auditReportVersion: 2, vulnerabilities: {}, metadata });
  expect(coverageOf(report)[0].extent?.mayBeNarrowed).toBe(mayBeNarrowed);
});
