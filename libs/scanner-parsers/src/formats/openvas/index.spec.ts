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
      warnings: [],
      suppressed: [{ suppression: { state: 'dismissed', statement: 'False positive in OpenVAS' } }],
    });
    expect(report.assets.get(report.findings[0].assetKey)?.asset).toMatchObject({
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
      // Once for the results that name it, and once for those that give only its address.
      { asset: { name: 'files.example.com', os: 'Debian 12' }, credentials: 'used' },
      { asset: { name: 'files.example.com' } },
      { asset: { name: '192.0.2.6' }, reachable: true, credentials: 'failed' },
    ]);
  });

  it.each([
    ['rows=-1 first=1 sort-reverse=severity', 9, undefined],
    ['rows=2', 2, undefined],
    ['rows=2', 3, { isIncomplete: true }],
    ['rows=100 first=101', 150, { isIncomplete: true }],
    ['rows=-1 name~ssl', 2, { isIncomplete: true }],
    ['levels=hm', 2, { severities: ['critical', 'high', 'medium'] }],
    ['severity&gt;6.9', 2, { severities: ['critical', 'high'] }],
    ['severity&gt;7.5', 2, { severities: ['critical'] }],
    ['min_qod=70', 2, { confidences: ['certain', 'firm'] }],
  ])('reads the filter "%s" over %i results', async (term, total, extent) => {
    const { assets } = await readText(
      `<report><scan_start></scan_start><filters><term>${term}</term></filters><result_count><filtered>${total}</filtered></result_count><host><ip>192.0.2.1</ip></host></report>`,
    );
    expect(assets.get('192.0.2.1').extent).toEqual(extent);
  });

  it('closes nothing on a host that a stopped scan did not finish', async () => {
    const report = await readText(readFileSync(pathOf('results.xml'), 'utf8').replace('Done', 'Stopped'));
    expect([...report.assets.values()].map(({ reachable }) => reachable)).toEqual([true, true, false]);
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
