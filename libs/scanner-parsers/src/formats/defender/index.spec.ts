import { coverageOf, read, readPages } from '../../fixtures/json-reports';
import { SHORTFALLS } from '../../common/shortfalls';

const row = {
  deviceId: 'a1',
  deviceName: 'PC1.example.test',
  softwareName: 'windows_10',
  softwareVersion: '10.0.19045.1',
  cveId: 'CVE-2024-1000',
  vulnerabilitySeverityLevel: 'High',
  recommendedSecurityUpdate: 'May 2024 Security Updates',
  recommendedSecurityUpdateId: '5037768',
  firstSeenTimestamp: '2024-05-15 14:17:26',
};
const more = { '@odata.nextLink': 'https://defender.example.test/next' };

it('reads the export by device, in which a row may have no CVE', async () => {
  const report = await read({ value: [row, { ...row, deviceId: 'b2', deviceName: 'pc2', cveId: null }] });
  expect(report.findings).toMatchObject([
    {
      location: 'windows_10',
      severity: 'high',
      solution: 'Install KB5037768, May 2024 Security Updates.',
      firstSeenAt: '2024-05-15T14:17:26.000Z',
      detection: { method: 'local', fixState: 'fixed' },
    },
  ]);
  expect(coverageOf(report).map(({ asset, extent }) => [asset.name, asset.aliases, extent])).toEqual([
    ['pc1.example.test', ['a1'], { isUnproven: true }],
    ['pc2', ['b2'], { isUnproven: true }],
  ]);
});

it.each([
  ['a page with a next one', [{ value: [row], ...more }], [SHORTFALLS.page]],
  ['a page with fewer rows than the count', [{ '@odata.count': 2, value: [row] }], [SHORTFALLS.page]],
  [
    'pages that end in an error',
    [{ value: [row], ...more }, { error: { code: 'TooManyRequests' } }],
    [SHORTFALLS.page],
  ],
  ['a list of changes', [{ value: [{ ...row, status: 'New' }] }], [SHORTFALLS.changes]],
  ['all the pages', [{ value: [row], ...more }, { value: [] }], []],
  ['a list of one, as PowerShell writes it', [{ value: row }], []],
])('knows whether %s is whole', async (_name, pages, warnings) => {
  const report = await readPages(...pages);
  expect([report.findings.length, report.warnings]).toEqual([1, warnings]);
  expect(coverageOf(report)[0].extent?.isIncomplete).toBe(warnings.length > 0 || undefined);
});
