import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { readReport } from '../../read-report';

const fixture = (name) => readFileSync(join(__dirname, 'fixtures', name), 'utf8');
const read = (text) => readReport(Readable.from([Buffer.from(text)]));

it.each([
  ['version 2 as JSON', fixture('image.json')],
  ["GitHub's wrapping", `{"sbom": ${fixture('image.json')}}`],
  ['version 3', fixture('image-3.json')],
  ['tags and values', fixture('image.spdx')],
  ['tags and values with no last line break', fixture('image.spdx').trim()],
])('reads %s', async (_name, text) => {
  const report = await read(text);
  expect(report).toMatchObject({
    format: 'spdx',
    tool: 'trivy',
    scannedAt: '2024-05-01T10:00:00.000Z',
    warnings: [],
  });
  expect([...report.assets.values()]).toMatchObject([
    { asset: { kind: 'image', name: 'acme/shop', attributes: { tag: '1.2' } } },
  ]);
  expect([...report.components.values()][0].components).toEqual([
    { purl: null, name: 'gate', version: '2.0', cpe: 'cpe:2.3:a:acme:gate:2.0:*:*:*:*:*:*:*' },
    {
      purl: 'pkg:apk/alpine/libssl3@3.3.2-r0',
      name: 'libssl3',
      version: '3.3.2-r0',
      source: { name: 'openssl', version: '3.3.2-r0' },
      distro: 'alpine-3.20.3',
    },
  ]);
});

it('lets no cut-off file of tags and values stand for a whole asset, wherever it names its subject', async () => {
  const [relationship] = /Relationship.*\n/.exec(fixture('image.spdx'));
  for (const text of [
    fixture('image.spdx'),
    fixture('image.spdx').replace(relationship, '') + relationship,
  ]) {
    for (let length = 0; length < text.length - 1; length++) {
      const report = await read(text.slice(0, length)).catch(() => null);
      const [coverage] = report?.assets.values() ?? [];
      expect([length, !report || coverage.extent?.isIncomplete]).toEqual([length, true]);
    }
  }
});

it('skips and counts a malformed package URL', async () => {
  const report = await read(fixture('image.json').replace('pkg:apk/alpine/', ''));
  expect(report.warnings).toEqual([expect.stringContaining('malformed package URL: 1')]);
  expect([...report.components.values()]).toMatchObject([
    { components: [{ name: 'gate' }], skipped: ['libssl3'] },
  ]);
});
