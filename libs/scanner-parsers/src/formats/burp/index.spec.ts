import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { readReport } from '../../index';
import { burp } from './index';

const readFixture = (name: string) => readReport(createReadStream(join(__dirname, 'fixtures', name)));
const readText = (text: string) => readReport(Readable.from([Buffer.from(text)]));

describe('Burp Suite', () => {
  it('tells issues apart by path, type and parameter', async () => {
    const { findings, suppressed } = await readFixture('many.xml');
    expect(findings.map(({ location, rule, severity }) => [location, rule, severity])).toEqual([
      ['/search', '1049088:q parameter', 'high'],
      ['/search', '1049088:filter[0] parameter', 'high'],
      ['/cart', '5244416', 'low'],
      ['/', '134217728:Outdated jQuery', 'info'],
    ]);
    expect(suppressed).toMatchObject([{ suppression: { state: 'dismissed' } }]);
  });

  it('keeps plain texts, and no secret', async () => {
    const { findings } = await readFixture('many.xml');
    expect(findings[0]).toMatchObject({
      title: 'SQL injection (q parameter)',
      description: 'Input reaches a query.',
      solution: 'Bind parameters.',
      cweIds: ['CWE-89'],
      evidence: 'A quote broke /search twice.',
    });
    expect(JSON.stringify(findings)).not.toContain('hunter2');
  });

  it('names the site by its origin alone', async () => {
    expect([...(await readFixture('many.xml')).assets.values()]).toMatchObject([
      {
        asset: { kind: 'site', name: 'https://shop.example.com', addresses: [] },
        scannedAt: '2026-12-01T09:00:00.000Z',
      },
    ]);
  });

  it('reads a clean scan', async () => {
    expect(await readFixture('empty.xml')).toMatchObject({ format: 'burp', findings: [], warnings: [] });
  });

  it('counts an issue with no type or name', async () => {
    expect((await readText('<issues burpVersion="2"><issue/></issues>')).warnings).toEqual([
      'Issues skipped for having no type or name: 1 (at line 1)',
    ]);
  });

  it.each(['<issues format="6" by="lint"><issue id="a"/></issues>', '<items burpVersion="2"></items>'])(
    'does not claim %s',
    (text) => {
      expect(burp.detect(text)).toBe(false);
    },
  );
});
