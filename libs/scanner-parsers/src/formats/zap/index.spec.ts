import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { readReport } from '../../index';
import { zap } from './index';

const readFixture = (name: string) => readReport(createReadStream(join(__dirname, 'fixtures', name)));
const readText = (text: string) => readReport(Readable.from([Buffer.from(text)]));

describe('ZAP', () => {
  it('gives one finding per alert and site', async () => {
    const { findings, suppressed, scannedAt } = await readFixture('many.json');
    expect(findings).toMatchObject([
      {
        assetKey: 'https://shop.example.com',
        location: '',
        rule: '40012',
        severity: 'high',
        description: 'Input is echoed.',
        solution: 'Encode output.',
        cveIds: ['CVE-2020-11022'],
        cweIds: ['CWE-79'],
        evidence: 'GET /search [q]\nPOST /help [topic]',
      },
      { rule: '10055-4', solution: null, cweIds: [] },
      { rule: '90028:Insecure HTTP Method - PUT' },
    ]);
    expect(suppressed).toMatchObject([{ suppression: { state: 'dismissed' } }]);
    expect(scannedAt).toBe('2026-12-01T10:00:00.000Z');
  });

  it.each([
    ['many.xml', 'many.json'],
    ['version-1.xml', 'lone-objects.json'],
  ])('reads %s and %s alike', async (xml, json) => {
    const { findings, assets } = await readFixture(json);
    expect(findings).not.toEqual([]);
    expect(await readFixture(xml)).toMatchObject({ findings, assets });
  });

  it('covers a site with no alerts', async () => {
    const { findings, assets } = await readFixture('empty.xml');
    expect([findings, [...assets.keys()]]).toEqual([[], ['http://clean.example.com:8080']]);
  });

  it('reads a report with no sites, after log lines', async () => {
    const report = await readText(
      'Total of 0 URLs\n{"@generated":"","created":"2026-12-01T08:00:00Z","site":[]}',
    );
    expect(report).toMatchObject({ format: 'zap', findings: [], scannedAt: '2026-12-01T08:00:00.000Z' });
  });

  it("reads the API's alerts, and the CVEs listed for a library", async () => {
    const alert = {
      pluginId: '10003',
      wascid: '-1',
      risk: 'Medium',
      url: 'https://a.example/a.js',
      other: 'CVE-2020-11023\nLike CVE-2000-0001',
    };
    expect((await readText(JSON.stringify({ alerts: [alert] }))).findings).toMatchObject([
      { assetKey: 'https://a.example', severity: 'medium', cveIds: ['CVE-2020-11023'] },
    ]);
  });

  it.each(['{"runs":[{"tool":{"driver":{"name":"ZAP"}}}]}', '{"site":["Berlin"],"alerts":[]}'])(
    'does not claim %s',
    (text) => {
      expect(zap.detect(text)).toBe(false);
    },
  );
});
