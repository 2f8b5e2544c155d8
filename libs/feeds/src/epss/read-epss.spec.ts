import { gzipSync } from 'node:zlib';
import { cveIdOfKey } from '@trisage/cve-model';
import { epssCsv } from '@trisage/testing';
import fc from 'fast-check';
import { feedError, fileOf, noSkips } from '../fixtures/reading';
import { datedEpssUrl, epssDayOf } from './epss-header';
import { readEpss } from './read-epss';

const plain = epssCsv(
  '2026-01-15',
  { 'CVE-2020-10000': [0.573, 0.9], 'CVE-2020-9999': [0.00006, 0.1] },
  'v4',
);
const rows = [
  ['CVE-2020-9999', 0.00006, 0.1],
  ['CVE-2020-10000', 0.573, 0.9],
];

async function rowsOf(content: unknown, onSkip = noSkips) {
  const { keys, scores, percentiles } = await readEpss(fileOf(content), onSkip);
  return [...keys].map((key, row) => [cveIdOfKey(key), scores[row], percentiles[row]]);
}

describe('readEpss', () => {
  it.each([
    ['as published', gzipSync(plain)],
    ['with an exponent', plain.replace('0.00006', '6e-05')],
    ['with a BOM and CRLF', `\uFEFF${plain.replaceAll('\n', '\r\n')}`],
    ['in UTF-16', Buffer.from(`\uFEFF${plain}`, 'utf16le')],
    ['with no last line break', plain.trimEnd()],
    ['with semicolons and decimal commas', plain.replaceAll(',', ';').replaceAll('.', ',')],
    ['with quotes', plain.replace(/[^,\n]+/g, '"$&"')],
    ['with percentages', plain.replace('0.573', '57.3%')],
    [
      'with a title and other columns',
      'Scores\n\nPercentile,CVE,EPSS\n.1,cve-2020-9999,6E-5\n.9,CVE-2020-10000,.573\n',
    ],
  ])('reads a file %s, in order of id', async (_name, content) => {
    expect(await rowsOf(content)).toEqual(rows);
  });

  it('has no percentile where the file has none', async () => {
    expect(await rowsOf('cve,epss\nCVE-2020-0001,0.5\n')).toEqual([['CVE-2020-0001', 0.5, NaN]]);
  });

  it('reads the same from the plain layout as from any other', () => {
    const id = fc.integer({ min: 1000, max: 99999 }).map((number) => `CVE-2024-${number}`);
    const scores = fc.dictionary(id, fc.double({ min: 0, max: 1, noNaN: true }), { minKeys: 1 });
    return fc.assert(
      fc.asyncProperty(scores, async (given) => {
        const expected = Object.entries(given)
          .map(([id, score]) => [id, score, score] as const)
          .sort(([a], [b]) => Number(a.slice(9)) - Number(b.slice(9)));
        expect(await rowsOf(epssCsv(null, given))).toEqual(expected);
        expect(await rowsOf(epssCsv(null, given).replaceAll(',', '\t'))).toEqual(expected);
      }),
      { seed: 1, numRuns: 50 },
    );
  });

  it.each([
    ['CVE-2020-0001,1.5,0.5', 'line 5: the score should be a number from 0 to 1, but is "1.5"'],
    ['CVE-2020-0001,0,5,0,9', 'line 5: the row has more cells than the header'],
    ['GHSA-1,0.5,0.5', 'line 5: "GHSA-1" is not a CVE id'],
    ['CVE-2020-9999,0.5,0.5', 'CVE-2020-9999 is listed twice'],
  ])('skips %s', async (row, reason) => {
    const onSkip = jest.fn();
    expect(await rowsOf(`${plain}${row}\n`, onSkip)).toEqual(rows);
    expect(onSkip.mock.calls).toEqual([[`feed: ${reason}`]]);
  });

  it.each([
    ['an empty file', '', 'the file is empty'],
    ['a header alone', epssCsv('2026-01-15', {}), 'it holds no usable EPSS score'],
    ['a row cut in its score', plain.slice(0, -7), 'line 4: the last row is cut short'],
    ['a row cut before its percentile', plain.slice(0, -4), 'line 4: the last row is cut short'],
    ['a row cut at a decimal point', plain.slice(0, -2), 'line 4: the last row is cut short'],
  ])('refuses %s', async (_name, content, message) => {
    await expect(rowsOf(content)).rejects.toEqual(feedError(`feed: ${message}`));
  });

  it.each([
    ['the comment before the name', plain, 'epss-2020-01-01.csv', '2026-01-15', 'v4'],
    ['the name', epssCsv(null, { 'CVE-2020-0001': 1 }), 'epss_20200102.csv', '2020-01-02', null],
    ['neither', epssCsv(null, { 'CVE-2020-0001': 1 }), 'epss.csv', null, null],
  ])('takes the day from %s', async (_name, content, name, day, modelVersion) => {
    expect(await readEpss(fileOf(content, name), noSkips)).toMatchObject({ day, modelVersion });
    expect(await epssDayOf(fileOf(content, name))).toBe(day);
  });
});

describe('datedEpssUrl', () => {
  it.each([
    ['https://m.test/epss_scores-current.csv.gz?t=1', 'https://m.test/epss_scores-2026-01-02.csv.gz?t=1'],
    ['https://m.test/epss-current/scores.csv', null],
  ])('turns %s into %s', (url, dated) => {
    expect(datedEpssUrl(url, '2026-01-02')).toBe(dated);
  });
});
