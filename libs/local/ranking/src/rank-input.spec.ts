import { examplePath } from '@trisage/testing';
import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { MOST_LISTED_CVES } from './cve-list';
import { readRankInput } from './rank-input';

const IDS = ['CVE-2021-44228', 'CVE-2014-0160'];

function read(content: string | Buffer, chunkSize = 65_536) {
  const bytes = Buffer.from(content);
  const chunks = [];
  for (let at = 0; at < bytes.length; at += chunkSize) chunks.push(bytes.subarray(at, at + chunkSize));
  return readRankInput('input', Readable.from(chunks));
}

async function readList(content: string | Buffer, chunkSize?: number) {
  const input = await read(content, chunkSize);
  if (!('list' in input)) throw new Error('It was read as a report.');
  return input.list;
}

describe('a list of CVE ids', () => {
  it.each([
    ['in lower case, with CRLF', 'cve-2021-44228\r\n\r\ncve-2014-0160'],
    ['under a title and a header', 'Q3 review\n\nCVE ID\nCVE-2021-44228\nCVE-2014-0160\n'],
    ['as a JSON array', JSON.stringify(IDS, null, 2)],
    ['as bullets', '- CVE-2021-44228\n• CVE-2014-0160'],
    ['with the dashes of a word processor', 'CVE\u20112021\u201144228\nCVE–2014–0160'],
    ['in colour', '\x1b[31mCVE-2021-44228\x1b[0m\n\x1b[1mCVE-2014-0160\x1b[0m'],
    ['with comments', '# not CVE-2020-1472\nCVE-2021-44228\nCVE-2014-0160'],
    ['in UTF-16', Buffer.from(`\ufeff${IDS.join('\r\n')}`, 'utf16le')],
    ['gzipped', gzipSync(IDS.join('\n'))],
  ])('is read %s', async (_, content) => {
    expect(await readList(content)).toEqual({ ids: IDS, total: 2, warnings: [] });
  });

  it.each([
    ['CVE-2021-44228\nlog4shell\n', 'on line 2.'],
    ['CVE-2021-44228, CVE-21-4034\n', 'on line 1.'],
    ['CVE 2014 0160\nCVE-2021-44228\nCVE-2014-1\n', 'on 2 lines, from line 1.'],
    ['cve,host\nCVE-2021-44228,web01\n', 'the text beside them was not used'],
  ])('says what it did not use of %j', async (content, warning) => {
    expect(await readList(content)).toMatchObject({
      ids: ['CVE-2021-44228'],
      warnings: [expect.stringContaining(warning)],
    });
  });

  it('takes the most ids allowed, even on one line, and refuses one more', async () => {
    const most = Array.from({ length: MOST_LISTED_CVES }, (_, at) => `CVE-2020-${1000 + at}`).join(',');
    expect((await readList(most)).ids).toHaveLength(500_000);
    await expect(read(`${most}\nCVE-2021-44228`)).rejects.toThrow(/line 2.*500,000 CVEs at most/);
  });

  it('gives the same ids however they are separated, quoted, encoded and split', async () => {
    const id = fc
      .tuple(fc.integer({ min: 1999, max: 2040 }), fc.integer({ min: 1, max: 9_999_999 }))
      .map(([year, number]) => `CVE-${year}-${String(number).padStart(4, '0')}`);
    const item = fc.record({
      id,
      lower: fc.boolean(),
      quote: fc.constantFrom('', '"', "'"),
      after: fc.constantFrom('\n', '\r\n', '\r', '\n\n', ',', '; ', '\t', ' ', '\u00a0'),
    });
    const encoding = fc.constantFrom<BufferEncoding>('utf8', 'utf16le');
    await fc.assert(
      fc.asyncProperty(
        fc.array(item, { minLength: 1 }),
        encoding,
        fc.integer({ min: 1, max: 64 }),
        async (items, encoded, chunkSize) => {
          const text = items.map(
            ({ id, lower, quote, after }) => quote + (lower ? id.toLowerCase() : id) + quote + after,
          );
          expect(await readList(Buffer.from(`\ufeff${text.join('')}`, encoded), chunkSize)).toMatchObject({
            ids: [...new Set(items.map(({ id }) => id))],
            warnings: [],
          });
        },
      ),
      { seed: 1, numRuns: 150 },
    );
  });
});

describe('other input', () => {
  const report = readFileSync(examplePath('reports', 'office-network.nessus'));

  it('reads a report as a report, though it holds CVE ids', async () => {
    expect(await read(report, 1000)).toMatchObject({ report: { format: 'nessus' } });
  });

  it.each([
    ['nothing', '', /empty/],
    ['only comments', '# CVE-2021-44228\n', /no CVE id outside its comments/],
    ["an unknown tool's JSON", '{"hits":["CVE-2021-44228"]}', /Supported formats/],
    ['a cut-off report', report.subarray(0, 3000), /line \d+.*cut off/],
  ])('refuses %s', async (_, content, message) => {
    await expect(read(content)).rejects.toThrow(message);
  });
});
