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

it.each([
  [['Cisco', 'Linux'], 'Step 1.'],
  [['Cisco', 'Windows'], 'Cisco: Step 0.\nWindows: Step 1.'],
  [['curl < 7.2', 'curl >= 8 and < 8.1'], expect.stringMatching(/^Upgrade curl to 7.2 or 8.1.\n/)],
])(
  "gives a Linux host its part of the advice for %j, and reads the product's version",
  async (headings, solution) => {
    const items = headings.map(
      (heading, at) =>
        `<ListItem><Paragraph>${heading.replace('<', '&lt;')}</Paragraph><Paragraph>Step ${at}.</Paragraph></ListItem>`,
    );
    const report = await read(
      site
        .replace('<Paragraph>Upgrade curl.</Paragraph>', `<UnorderedList>${items.join('')}</UnorderedList>`)
        .replace('curl 7.1', 'Running vulnerable HTTP service: curl 7.1.'),
    );
    expect(report.findings[0]).toMatchObject({ solution, installedVersion: '7.1' });
  },
);
