import { createReadStream, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { readReport } from '../../index';

const pathOf = (name: string) => join(__dirname, name.endsWith('.csv') ? 'csv-fixtures' : 'fixtures', name);
const readFixture = (name: string) => readReport(createReadStream(pathOf(name)));
const readText = (text: string) => readReport(Readable.from([Buffer.from(text)]));

describe('OpenVAS', () => {
  it.each(['results.xml', 'results.csv'])('reads %s', async (name) => {
    const report = await readFixture(name);
    expect(report).toMatchObject({
      format: 'openvas',
      policy: null,
      scannedAt: '2026-12-01T12:00:00.000Z',
      warnings: [expect.stringMatching(/false positives: 1/)],
    });
    expect(report.assets.get('192.0.2.5')?.asset).toMatchObject({
      name: 'files.example.com',
      addresses: ['192.0.2.5'],
    });
    expect(report.findings).toMatchObject([
      {
        location: '443/tcp',
        rule: '1.3.6.1.4.1.25623.1.0.900001',
        description: 'It is old.',
        severity: 'high',
        cveIds: ['CVE-2026-10000', 'CVE-2026-2000'],
        cvssScore: 9.8,
        installedVersion: '2.1',
        fixedVersion: '2.4',
        solution: 'Upgrade.',
      },
      { location: '', severity: 'high', cveIds: [], solution: null, evidence: null },
    ]);
  });

  it('covers hosts with no results, and knows how signing in went', async () => {
    expect([...(await readFixture('results.xml')).assets.values()]).toMatchObject([
      { asset: { os: 'Debian 12' }, credentials: 'used' },
      { asset: { name: '192.0.2.6' }, reachable: true, credentials: 'failed' },
    ]);
  });

  it('closes nothing on a host that a stopped scan did not finish', async () => {
    const report = await readText(readFileSync(pathOf('results.xml'), 'utf8').replace('Done', 'Stopped'));
    expect([...report.assets.values()].map(({ reachable }) => reachable)).toEqual([true, false]);
  });

  it('keeps the CVE scanner apart from real scans', async () => {
    expect(
      await readText('IP,CVSS,NVT Name,NVT OID\n192.0.2.5,7.5,CVE-2026-2000,CVE-2026-2000'),
    ).toMatchObject({
      policy: 'CVE scanner',
      findings: [{ cveIds: ['CVE-2026-2000'] }],
    });
  });

  it.each(['empty.xml', 'empty.csv'])('reads the clean scan %s', async (name) => {
    expect(await readFixture(name)).toMatchObject({ format: 'openvas', findings: [] });
  });

  it("does not claim another program's report", () =>
    expect(readText('<report name="coverage"><results/></report>')).rejects.toThrow(/not a known kind/));
});
