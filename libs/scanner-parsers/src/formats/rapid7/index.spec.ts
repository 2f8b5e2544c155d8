import { coverageOf, fixtureOf, read } from '../../fixtures/json-reports';

const site = fixtureOf('rapid7', 'site.xml');

it('joins each failed test with its definition', async () => {
  const report = await read(site);
  expect(report.findings).toMatchObject([
    {
      location: '',
      cveIds: ['CVE-2024-1000'],
      severity: 'high',
      solution: 'Upgrade curl.',
      evidence: 'curl 7.1',
      firstSeenAt: '2024-04-01T00:00:00.000Z',
      detection: { method: 'local' },
    },
    {
      location: '443/tcp',
      needsCredentials: false,
      detection: { method: 'banner', confidence: 'tentative' },
    },
  ]);
  expect(report.suppressed).toMatchObject([{ suppression: { state: 'accepted' } }]);
  expect(coverageOf(report)).toMatchObject([
    {
      asset: { name: 'web1.example.test', os: 'Debian Linux 12' },
      scannedAt: '2024-05-01T10:00:00.000Z',
      reachable: true,
      credentials: 'used',
      extent: { failedRules: ['broken'] },
    },
  ]);
});

it('does not take a scan that was stopped for one that reached its hosts', async () => {
  expect(coverageOf(await read(site.replace('finished', 'stopped')))).toMatchObject([{ reachable: false }]);
});

it.each([
  [8, true],
  [4, true],
  [3, undefined],
])('knows from a lowest severity of %i whether the export may be filtered', async (severity, isUnproven) => {
  const report = await read(site.replace('severity="8"', `severity="${severity}"`));
  expect(coverageOf(report)[0].extent.isUnproven).toBe(isUnproven);
});
