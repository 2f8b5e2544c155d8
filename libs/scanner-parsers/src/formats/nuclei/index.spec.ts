import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { readReport } from '../../index';
import { nuclei } from './index';

const readFixture = (name: string) => readReport(createReadStream(join(__dirname, 'fixtures', name)));
const readText = (text: string) => readReport(Readable.from([Buffer.from(text)]));

const result = (fields: object) =>
  JSON.stringify({ 'template-id': 'a', info: { severity: 'low' }, type: 'http', ...fields });

describe('Nuclei', () => {
  it('puts web results on a site and the others on a host', async () => {
    const { findings, assets, scannedAt } = await readFixture('many.jsonl');
    expect(
      findings.map(({ assetKey, location, rule }) => [assets.get(assetKey)?.asset.name, location, rule]),
    ).toEqual([
      ['https://shop.example.com', '/icons', 'CVE-2021-41773'],
      ['https://shop.example.com', '/', 'missing-headers:x-frame-options'],
      ['shop.example.com', '22/tcp', 'old-ssh'],
      ['shop.example.com', '', 'no-caa'],
    ]);
    expect([...assets.values()].map(({ asset }) => [asset.kind, asset.addresses])).toEqual([
      ['site', []],
      ['host', ['192.0.2.7']],
      ['host', []],
    ]);
    expect(scannedAt).toBe('2026-12-01T09:05:00.000Z');
  });

  it('keeps what is needed to act, and no secret', async () => {
    const { findings, assets } = await readFixture('many.jsonl');
    expect(findings[0]).toMatchObject({
      cveIds: ['CVE-2021-41773'],
      cweIds: ['CWE-22'],
      severity: 'high',
      cvssScore: 7.5,
      installedVersion: '2.4.49',
      solution: 'Upgrade to 2.4.51.',
    });
    expect(JSON.stringify([findings, [...assets]])).not.toContain('hunter2');
  });

  it('gives the same finding under the old field names', async () => {
    const { findings } = await readFixture('old-names.json');
    expect(findings[0]).toEqual((await readFixture('many.jsonl')).findings[1]);
    expect(findings[1]).toMatchObject({ rule: 'server-version', severity: 'low', evidence: 'nginx/1.14.2' });
  });

  it.each([
    [{ type: 'ssl', 'matched-at': 'https://a.example' }, 'a.example', '443/tcp'],
    [{ type: 'javascript', 'matched-at': '[2001:db8::1]:22' }, '2001:db8::1', '22/tcp'],
    [{ type: 'websocket', 'matched-at': 'wss://a.example/feed' }, 'https://a.example', '/feed'],
    [{ 'matched-at': 'https://a.example//(S(hunter2))/info' }, 'https://a.example', '/info'],
    [{ type: 'file', 'matched-at': './src/a.js' }, null, 'src/a.js'],
    [
      { info: { tags: 'token-spray' }, 'matched-at': 'https://a.example/hunter2/me' },
      'https://a.example',
      '/',
    ],
  ])('places %j', async (fields, name, location) => {
    const { assets, findings } = await readText(result(fields));
    expect([[...assets.values()][0]?.asset.name, findings[0]?.location]).toEqual([name, location]);
  });

  it('passes over log lines, and counts a record with no template', async () => {
    const report = await readText(`[INF] Templates loaded: 9\n${result({})}\n{"host":"a.example"}`);
    expect(report.findings).toHaveLength(1);
    expect(report.warnings).toEqual(['Results skipped for naming no template: 1 (at line 3)']);
  });

  it('does not count a target that gave only errors as reached', async () => {
    const { assets } = await readText(
      result({ host: 'https://a.example', 'matcher-status': false, error: 'timeout' }),
    );
    expect(assets.get('https://a.example')?.reachable).toBe(false);
  });

  it.each([
    `{"runs":[{"properties":${result({})}}]}`,
    '[{"host":"a.example","info":"shop"}]',
    'CVE-2021-41773',
  ])('does not claim %s', (text) => {
    expect(nuclei.detect(text)).toBe(false);
  });
});
