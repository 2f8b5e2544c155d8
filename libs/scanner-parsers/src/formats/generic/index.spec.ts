import { coverageOf, read } from '../../fixtures/json-reports';

it('reads the states of a table, and its dates by the one that shows their order', async () => {
  const { findings, suppressed } = await read(
    [
      'Date,Title,Severity,Url,CVE,Active,FalsePositive,IsMitigated',
      '02/03/2024,Open,High,shop.example.test:8443/login?a=1,cve-2024-1000,TRUE,FALSE,',
      '28/03/2024,Wrong,High,,,FALSE,True,',
      '28/03/2024,Inactive,High,,,false,,',
      '28/03/2024,Mended,High,,,,,TRUE',
    ].join('\n'),
  );
  expect(findings).toMatchObject([
    { location: ':8443/login', cveIds: ['CVE-2024-1000'], firstSeenAt: '2024-03-02T00:00:00.000Z' },
  ]);
  expect(suppressed.map(({ title, suppression }) => [title, suppression.state])).toEqual([
    ['Wrong', 'dismissed'],
    ['Inactive', 'accepted'],
  ]);
});

it('gives each endpoint a finding, and counts them once', async () => {
  const endpoints = ['10.0.0.1:80', { host: 'Shop.example.test', path: 'cart' }, '[2001:db8::1]'];
  const report = await read({ findings: [{ title: 'Weak TLS', severity: 'Low', endpoints }] });
  expect(report.findings.map(({ location, continuesItem }) => [location, continuesItem])).toEqual([
    ['80/tcp', undefined],
    ['/cart', true],
    ['', true],
  ]);
  expect(coverageOf(report).map(({ asset }) => asset.name)).toEqual([
    '10.0.0.1',
    'shop.example.test',
    '2001:db8::1',
  ]);
});

it('takes an empty list for a clean report of an unnamed project', async () => {
  expect(coverageOf(await read({ findings: [] }))).toMatchObject([
    { asset: { name: null }, reachable: true },
  ]);
});

it("leaves another program's table alone", () =>
  expect(read('Title,Severity,Host,Port\nWeak TLS,Low,a,1\n')).rejects.toThrow(/not a known kind/));

it('reads values as people type them, and warns of a date that could be either', async () => {
  const report = await read({
    findings: [{ title: 'XSS', severity: 'Ｈｉｇｈ.', cwe: '79.0', date: '06/01/2021' }],
  });
  expect(report.findings).toMatchObject([{ severity: 'high', cweIds: ['CWE-79'], firstSeenAt: null }]);
  expect(report.warnings).toEqual([expect.stringContaining('either order')]);
});

it('reads a package from its URL, and a file that several endpoints of a host show once', async () => {
  const findings = [
    { title: 'Old', severity: 'Low', purl: 'pkg:maven/acme/gate@1.0' },
    { title: 'XSS', severity: 'Low', file_path: 'a.js', endpoints: ['shop.test/a', 'shop.test/b'] },
  ];
  expect((await read({ findings })).findings).toMatchObject([
    { location: 'acme:gate', installedVersion: '1.0' },
    { location: 'a.js' },
  ]);
});
