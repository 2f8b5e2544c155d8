import { coverageOf, read } from '../../fixtures/json-reports';

it.each([
  [{ state: 'IN_TRIAGE' }, 1, undefined],
  [{ state: 'RESOLVED' }, 0, undefined],
  [{ state: 'FALSE_POSITIVE', isSuppressed: false }, 0, 'dismissed'],
  [{ state: 'NOT_AFFECTED' }, 0, 'dismissed'],
  [{ isSuppressed: true }, 0, 'accepted'],
])('reads the analysis %j', async (analysis, open, decision) => {
  const finding = {
    component: { name: 'a', version: '1' },
    vulnerability: { vulnId: 'CVE-2024-1000', severity: 'LOW' },
    analysis,
  };
  const report = await read({ findings: [finding], project: { name: 'shop', version: '2.0' } });
  expect([report.findings.length, report.suppressed?.[0].suppression.state]).toEqual([open, decision]);
  expect(coverageOf(report)[0].asset).toMatchObject({ name: 'shop', attributes: { version: '2.0' } });
});

const range = (name, versionEndExcluding) => ({ identity: `pkg:npm/${name}`, versionEndExcluding });

it.each([
  [{ recommendation: 'Update to version 2.6.0 or later.' }, '2.6.0'],
  [{ affectedVersions: [range('a', '1.2'), range('a', '2.3'), range('b', '9.0')] }, '1.2, 2.3'],
  [{ recommendation: 'No patch is available.' }, null],
])('finds the fix in %j', async (fields, fixedVersion) => {
  const finding = { component: { purl: 'pkg:npm/a@1.0' }, vulnerability: { vulnId: '48', ...fields } };
  expect((await read({ findings: [finding] })).findings).toMatchObject([{ fixedVersion }]);
});
