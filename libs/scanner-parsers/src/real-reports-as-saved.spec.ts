import { readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { hasSharedData, sharedPath } from '@trisage/testing';
import { readReport } from './index';

const read = async (bytes) => {
  const { warnings, ...report } = await readReport(Readable.from([Buffer.from(bytes)]));
  return { ...report, warnings: warnings.map((warning) => warning.replace(/line \d+/, '')) };
};

(hasSharedData() ? describe : describe.skip)('real reports, as Windows or a spreadsheet saves them', () => {
  const files = hasSharedData()
    ? Object.keys(JSON.parse(readFileSync(sharedPath('more-formats/expected.json'), 'utf8')))
    : [];

  it('has reports to check', () => expect(files).toHaveLength(43));

  for (const file of files) {
    it(`reads ${file} alike`, async () => {
      const bytes = readFileSync(sharedPath('more-formats', file));
      const text = new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-8').decode(bytes);
      const saved = [`\uFEFF${text.replace(/\r?\n/g, '\r\n')}`, Buffer.from(`\uFEFF${text}`, 'utf16le')];
      if (file.endsWith('.csv')) saved.push(text.replaceAll(',', ';'), `Findings of May,,\n\n${text}`);
      const clean = await read(bytes);
      for (const variant of saved) expect(await read(variant)).toEqual(clean);
    });
  }
});
