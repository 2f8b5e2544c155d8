import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { readReport } from '../../index';

const readFixture = (name: string) => readReport(createReadStream(join(__dirname, 'csv-fixtures', name)));
const NOON = '2026-12-01T12:00:00.000Z';

describe('Tenable CSV', () => {
  it("reads Nessus's export, with one finding for the rows of its CVEs", async () => {
    const report = await readFixture('nessus.csv');
    expect(report).toMatchObject({ format: 'nessus', policy: 'Servers', scannedAt: NOON, warnings: [] });
    expect([...report.assets.values()]).toMatchObject([{ credentials: 'used' }, { reachable: false }]);
    expect(report.findings.slice(0, 3)).toMatchObject([
      {
        location: '443/tcp',
        rule: '1001',
        cveIds: ['CVE-2026-10000', 'CVE-2026-2000'],
        cweIds: ['CWE-79'],
        cvssScore: 7.5,
        fixedVersion: '2.4',
      },
      { location: '161/udp', solution: null, evidence: null },
      { rule: '21157:1.1 Root cannot sign in', severity: 'high', solution: 'Set PermitRootLogin to no.' },
    ]);
  });

  it("reads Tenable.sc's export", async () => {
    const report = await readFixture('security-center.csv');
    expect([...report.assets.values()]).toMatchObject([
      { asset: { name: 'files.example.com', aliases: ['files'], addresses: ['192.0.2.5'] }, scannedAt: NOON },
    ]);
    expect(report.findings).toMatchObject([
      {
        location: '',
        cweIds: ['CWE-787'],
        cvssVector: 'CVSS:3.0/AV:N/AC:L',
        evidence: 'zlib 1.2',
        firstSeenAt: '2026-02-09T10:48:42.000Z',
        needsCredentials: true,
      },
    ]);
  });

  it('covers a host whose findings are all fixed', async () => {
    const report = await readFixture('dotted.csv');
    expect(report).toMatchObject({
      findings: [{ cvssScore: 7.5 }],
      warnings: ['Rows left out as fixed: 1 (at line 3)'],
    });
    expect(report.assets.size).toBe(2);
  });

  it('reads a web application scan as a site with paths', async () => {
    const report = await readFixture('web.csv');
    expect([...report.assets.values()]).toMatchObject([
      { asset: { kind: 'site', name: 'https://shop.example.com' } },
    ]);
    expect(report.findings).toMatchObject([{ location: '/find' }, { location: '' }]);
  });

  it('takes the name for the rule when the id was not exported, and says so', async () => {
    const text = 'Risk,Host,Name,Synopsis\nHigh,192.0.2.5,Old server,It is old.';
    expect(await readReport(Readable.from([Buffer.from(text)]))).toMatchObject({
      findings: [{ rule: 'Old server' }],
      warnings: [expect.stringMatching(/no plugin id/)],
    });
  });

  it('reads a clean scan', async () => {
    expect(await readFixture('empty.csv')).toMatchObject({ format: 'nessus', findings: [] });
  });
});
