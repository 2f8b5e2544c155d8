import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { readReport } from '../../index';

const readFixture = (name: string) => readReport(createReadStream(join(__dirname, 'fixtures', name)));
const readText = (text: string) => readReport(Readable.from([Buffer.from(text)]));
const item = (id: number, output = '') =>
  `<ReportItem port="0" severity="0" pluginID="${id}"><plugin_output>${output}</plugin_output></ReportItem>`;
const tags = (values: Record<string, string>) =>
  `<HostProperties>${Object.entries(values)
    .map(([name, value]) => `<tag name="${name}">${value}</tag>`)
    .join('')}</HostProperties>`;

async function readHost(content: string, name = '192.0.2.1') {
  const report = await readText(
    `<NessusClientData_v2><Report><ReportHost name="${name}">${content}</ReportHost></Report></NessusClientData_v2>`,
  );
  return { ...[...report.assets.values()][0], findings: report.findings };
}

describe('Nessus XML', () => {
  it('reads the host and the scan', async () => {
    const report = await readFixture('mixed.nessus');
    expect(report).toMatchObject({
      format: 'nessus',
      policy: 'Servers',
      scannedAt: '2026-12-01T12:00:00.000Z',
    });
    expect(report.assets.get('192.0.2.5')).toEqual({
      asset: {
        kind: 'host',
        name: 'files.example.com',
        aliases: ['files'],
        addresses: ['192.0.2.5'],
        os: 'Debian 12',
        attributes: { mac: '00:00:5e:00:53:01' },
      },
      scannedAt: '2026-12-01T12:00:00.000Z',
      reachable: true,
      credentials: 'used',
    });
  });

  it('reads network, local and audit items', async () => {
    expect((await readFixture('mixed.nessus')).findings).toMatchObject([
      {
        location: '443/tcp',
        rule: '1001',
        title: 'Café server < 2.4',
        severity: 'high',
        cveIds: ['CVE-2026-10000', 'CVE-2026-2000'],
        cweIds: ['CWE-79'],
        cvssScore: 7.5,
        installedVersion: '2.1',
        fixedVersion: '2.4',
        solution: 'Upgrade.',
        needsCredentials: false,
      },
      {
        location: '',
        installedVersion: 'zlib_1.2',
        fixedVersion: 'zlib_1.3',
        solution: null,
        needsCredentials: true,
      },
      { location: '161/udp', evidence: null, needsCredentials: null },
      {
        rule: '21157:1.1 Root cannot sign in',
        kind: 'misconfiguration',
        solution: 'Set PermitRootLogin to no.',
      },
      { rule: '21157:1.2 Auditing is on:passed', severity: 'info' },
    ]);
  });

  it('skips an item with no plugin, and says so', async () => {
    expect((await readFixture('mixed.nessus')).warnings).toEqual([
      'Items skipped for naming no plugin: 1 (at line 41)',
    ]);
  });

  it('keeps no password', async () => {
    const report = await readFixture('mixed.nessus');
    expect(JSON.stringify([report, [...report.assets]])).not.toContain('hunter2');
  });

  it('reads version 1', async () => {
    const report = await readFixture('version-1.nessus');
    expect([...report.assets.values()]).toMatchObject([
      {
        asset: { name: 'old.example.com', aliases: [], addresses: ['192.0.2.7'] },
        scannedAt: '2009-11-08T02:31:28.000Z',
      },
    ]);
    expect(report.findings).toMatchObject([
      {
        location: '53/udp',
        severity: 'critical',
        cveIds: ['CVE-1999-0001', 'CVE-1999-0002'],
        cvssScore: 10,
        description: 'It is old.',
        solution: 'Replace it.',
        evidence: 'Version 4',
      },
      { location: '', severity: 'info' },
    ]);
  });

  it('reads a web application scan as a site with paths', async () => {
    const host = await readHost(
      item(98104, 'URL\n-----\nhttps://shop.example.com/find?q=1'),
      'https://Shop.example.com/start',
    );
    expect(host).toMatchObject({
      asset: { kind: 'site', name: 'https://shop.example.com' },
      findings: [{ location: '/find' }],
    });
  });

  it('names a virtual host as it was typed', async () => {
    const host = await readHost(tags({ 'host-fqdn': 'web1.example.com' }), 'shop.example.com');
    expect(host.asset?.name).toBe('shop.example.com');
  });

  it.each([
    ['says nothing', '', null],
    ['had no credentials', item(19506, 'Credentialed checks : no'), 'none'],
    ['signed in', item(19506, "Credentialed checks : yes, as 'scan'"), 'used'],
    ['was refused', tags({ Credentialed_Scan: 'false' }) + item(104410), 'failed'],
    ['got in with a second credential', tags({ Credentialed_Scan: 'true' }) + item(104410), 'used'],
    ['lacked administrator rights', tags({ Credentialed_Scan: 'true' }) + item(24786), 'failed'],
  ])('knows a scan that %s', async (_name, content, credentials) => {
    expect((await readHost(content)).credentials).toBe(credentials);
  });

  it('knows a dead host', async () => {
    expect((await readHost(item(10180, 'The remote host (192.0.2.1) is considered as dead'))).reachable).toBe(
      false,
    );
    expect((await readHost(item(10180, 'The remote host is up'))).reachable).toBe(true);
  });

  it('bounds evidence', async () => {
    expect((await readHost(item(1, 'x'.repeat(9000)))).findings[0]?.evidence).toHaveLength(500);
  });

  it('refuses a policy, which is not a clean scan', () =>
    expect(readText('<NessusClientData_v2><Policy/></NessusClientData_v2>')).rejects.toThrow(
      /no scan results/,
    ));
});
