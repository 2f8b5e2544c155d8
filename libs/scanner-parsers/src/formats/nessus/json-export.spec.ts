import { Readable } from 'node:stream';
import { fixedKey, readReport } from '../../index';

const read = (records) => readReport(Readable.from([Buffer.from(JSON.stringify(records))]));
const OPEN = {
  asset: { uuid: 'u1', fqdn: 'web.example.com', ipv4: '192.0.2.5', operating_system: ['Debian 12'] },
  output: 'Installed version : 2.1',
  plugin: {
    id: 1001,
    name: 'Old gate',
    cve: ['CVE-2026-1000'],
    cvss3_base_score: 7.5,
    cvss3_vector: { raw: 'AV:N' },
  },
  port: { port: 443, protocol: 'TCP' },
  severity: 'high',
  state: 'OPEN',
  last_found: '2026-12-01T12:00:00Z',
};

describe("Tenable's JSON export", () => {
  it('is read as a list of changes, whose fixes name their findings without a version', async () => {
    const fixed = { ...OPEN, output: undefined, state: 'FIXED', last_fixed: '2026-12-02T12:00:00Z' };
    const [before, after] = [await read([OPEN]), await read([fixed])];
    expect(before).toMatchObject({
      format: 'nessus',
      findings: [{ rule: '1001', location: '443/tcp', installedVersion: '2.1', cvssVector: 'CVSS:3.0/AV:N' }],
    });
    expect(after.findings).toEqual([]);
    expect([...after.assets.values()]).toMatchObject([
      {
        asset: { name: 'web.example.com', addresses: ['192.0.2.5'], os: 'Debian 12' },
        scannedAt: '2026-12-02T12:00:00.000Z',
        extent: { isIncomplete: true, fixed: [fixedKey('1001', before.findings[0])] },
      },
    ]);
  });

  it('does not date a fix at its last sighting', async () => {
    expect((await read([{ ...OPEN, state: 'FIXED' }])).scannedAt).toBeNull();
  });
});
