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
