import { createReadStream, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { readReport } from '../../index';

const pathOf = (name: string) => join(__dirname, name.endsWith('.csv') ? 'csv-fixtures' : 'fixtures', name);
const readFixture = (name: string) => readReport(createReadStream(pathOf(name)));
const readText = (text: string) => readReport(Readable.from([Buffer.from(text)]));
const NOON = '2026-12-01T12:00:00.000Z';

describe('Qualys', () => {
  it.each(['scan.xml', 'scan.csv'])('reads the host scan %s', async (name) => {
    const report = await readFixture(name);
    expect(report).toMatchObject({ format: 'qualys', policy: 'Servers', scannedAt: NOON, warnings: [] });
    expect([...report.assets.values()]).toMatchObject([
      {
        asset: { name: 'files.example.com', addresses: ['192.0.2.5'], os: 'Debian 12' },
        credentials: 'failed',
      },
      { asset: { name: '192.0.2.6' }, reachable: true },
      { asset: { name: '192.0.2.7' }, reachable: false },
      { asset: { name: '192.0.2.8' }, reachable: false },
    ]);
    expect(report.findings).toMatchObject([
      {
        location: '443/tcp',
        rule: '1001',
        severity: 'high',
        cveIds: ['CVE-2026-10000', 'CVE-2026-2000'],
        cvssScore: 7.5,
        solution: 'Upgrade now.',
        installedVersion: '2.1',
        fixedVersion: '2.4',
      },
      { location: '22/tcp', severity: 'critical', solution: null, evidence: null },
      { location: '', severity: 'info' },
    ]);
  });

  it.each(['web.xml', 'web.csv'])('reads the web scan %s', async (name) => {
    const report = await readFixture(name);
    expect(report).toMatchObject({ policy: 'Full', warnings: [] });
    expect([...report.assets.values()]).toMatchObject([
      { asset: { kind: 'site', name: 'https://shop.example.com' }, scannedAt: NOON, credentials: 'used' },
    ]);
    expect(report.findings).toMatchObject([
      { location: '/find', severity: 'critical', cweIds: ['CWE-79'], needsCredentials: true },
      { location: '/cards', kind: 'secret', severity: 'low', evidence: null },
      { assetKey: 'https://shop.example.com', location: '', severity: 'info', evidence: '12 links' },
    ]);
  });

  it('joins an asset report to its glossary, without what is fixed', async () => {
    const report = await readFixture('asset-data.xml');
    expect(report).toMatchObject({
      scannedAt: NOON,
      warnings: ['Detections left out as fixed: 1 (at line 5)'],
      findings: [
        {
          title: 'Old zlib',
          severity: 'critical',
          cveIds: ['CVE-2026-3000'],
          cvssVector: 'CVSS:3.0/AV:N/AC:L',
          firstSeenAt: '2026-02-09T10:00:00.000Z',
          needsCredentials: true,
        },
      ],
    });
    expect([...report.assets.values()]).toMatchObject([{ credentials: 'used' }, { reachable: false }]);
  });

  it('keeps no output of a QID that is not described', async () => {
    expect(await readFixture('detection-list.xml')).toMatchObject({
      scannedAt: NOON,
      findings: [{ title: 'Qualys QID 1002', location: '22/tcp', severity: 'critical', evidence: null }],
      suppressed: [{ suppression: { state: 'accepted', statement: 'Ignored in Qualys' } }],
      warnings: [expect.stringMatching(/does not describe.*: 2/)],
    });
  });

  it.each(['Total,2003,,9', 'Grand Total,2003', ',Total:,,9'])(
    'takes the row %s for no finding',
    async (row) => {
      const report = await readText(
        `IP,QID,Title,Severity\n192.0.2.5,1001,Old,4\ntotal,1002,Older,5\n${row}\n`,
      );
      expect(report).toMatchObject({ findings: [{ rule: '1001' }, { rule: '1002' }], warnings: [] });
    },
  );

  it('makes one finding of the rows for its CVEs', async () => {
    expect((await readFixture('by-cve.csv')).findings).toMatchObject([
      {
        cveIds: ['CVE-2026-10000', 'CVE-2026-2000'],
        cvssScore: 7.5,
        firstSeenAt: '2026-02-09T00:30:00.000Z',
      },
    ]);
  });

  it.each(['empty.xml', 'empty.csv'])('reads the clean scan %s', async (name) => {
    expect(await readFixture(name)).toMatchObject({ format: 'qualys', findings: [] });
  });

  it.each([
    ['leaves an ambiguous date out', '05/06/2026', null, 1],
    ['takes the order from another date', '22/04/2026', '2026-06-05T00:00:00.000Z', 0],
  ])('%s', async (_name, first, scannedAt, warnings) => {
    const report = await readText(
      `IP,QID,Title,Severity,Last Detected,First Detected\n192.0.2.5,1,Old,3,05/06/2026,${first}`,
    );
    expect(report.scannedAt).toBe(scannedAt);
    expect(report.warnings).toHaveLength(warnings);
  });

  it.each(['scan.xml', 'scan.csv'])('closes nothing after a cancelled %s', async (name) => {
    const report = await readText(readFileSync(pathOf(name), 'utf8').replace(/finished/i, 'Canceled'));
    expect([...report.assets.values()].filter(({ reachable }) => reachable)).toEqual([]);
  });

  it('does not spell out a vast range of addresses', async () => {
    const report = await readText(
      '<SCAN value="1"><IP value="10.0.0.0-10.255.255.255" status="down"/></SCAN>',
    );
    expect(report.assets.size).toBe(0);
    expect(report.warnings).toEqual([expect.stringMatching(/too long/)]);
  });

  it('refuses a web CSV that ends before its glossary', () =>
    expect(readText(readFileSync(pathOf('web.csv'), 'utf8').split('\n\n')[0] ?? '')).rejects.toThrow(
      /cut off/,
    ));
});
