import { kevCatalog, kevCsv, kevEntry } from '@trisage/testing';
import fc from 'fast-check';
import { feedError, fileOf, idsOf, noSkips } from '../fixtures/reading';
import { readKev } from './read-kev';

const first = kevEntry({
  id: 'CVE-2021-44228',
  dateAdded: '2021-12-10',
  ransomware: true,
  product: ' Log4j2 ',
  forensicTriage: 'Yes',
  cwes: ['CWE-20', 'CWE-502'],
});
const second = kevEntry({ id: 'CVE-2024-3400', dateAdded: '2024-04-12' });
const entries = [first, second];

describe('readKev', () => {
  it('reads the JSON catalog', async () => {
    expect(await readKev(fileOf(kevCatalog([first], '2026-01-15'), 'kev-2020-01-01.json'), noSkips)).toEqual({
      day: '2026-01-15',
      releasedAt: '2026-01-15T17:00:00.000Z',
      entries: [
        {
          id: 'CVE-2021-44228',
          vendor: 'Acme',
          product: 'Log4j2',
          name: first.vulnerabilityName,
          description: first.shortDescription,
          requiredAction: first.requiredAction,
          dateAdded: '2021-12-10',
          dueDate: '2021-12-31',
          ransomware: true,
          forensicTriage: true,
          notes: null,
          cweIds: ['CWE-20', 'CWE-502'],
        },
      ],
    });
  });

  it('gives equal entries for JSON and CSV, whatever the text', () =>
    fc.assert(
      fc.asyncProperty(fc.string({ unit: fc.constantFrom(...'a ,;"\né') }), async (notes) => {
        const given = [{ ...first, notes }, second];
        const fromJson = await readKev(fileOf(kevCatalog(given)), noSkips);
        expect((await readKev(fileOf(kevCsv(given)), noSkips)).entries).toEqual(fromJson.entries);
      }),
      { seed: 1, numRuns: 50 },
    ));

  it.each([
    ['its name', 'kev-2024-05-01.csv', '2024-05-01'],
    ['its latest entry, not its folder', '2024-05-01/kev.csv', '2024-04-12'],
  ])('dates a CSV by %s', async (_name, name, day) => {
    expect(await readKev(fileOf(kevCsv(entries), name), noSkips)).toMatchObject({ day, releasedAt: null });
  });

  it('skips invalid and repeated entries, but keeps one whose due date is invalid', async () => {
    const onSkip = jest.fn();
    const given = [{ ...first, dueDate: 'TBD' }, first, { ...second, dateAdded: '2024-02-30' }];
    const snapshot = await readKev(fileOf(kevCsv(given)), onSkip);
    expect(idsOf(snapshot.entries)).toEqual([first.cveID]);
    expect(onSkip.mock.calls.flat()).toEqual([
      expect.stringMatching(/line 2: dueDate .*"TBD"; kept without it/),
      'feed: line 3: CVE-2021-44228 is listed twice',
      expect.stringMatching(/line 4: dateAdded of CVE-2024-3400 .*"2024-02-30"/),
    ]);
  });

  it.each([
    ['a wrong count', { ...kevCatalog(entries), count: 3 }, '"count" says 3, but "vulnerabilities" holds 2'],
    ['an empty catalog', kevCatalog([]), 'it holds no usable KEV entry'],
    ['a cut last row', kevCsv(entries).slice(0, -25), 'line 3: the last row is cut short'],
    ['another CSV', 'host,port\na,1\n', 'the file has no header row'],
    ['an HTML page', '<html></html>', 'this is an HTML'],
    [
      'an ambiguous date',
      kevCsv([{ ...first, dateAdded: '01/02/2024' }]),
      'line 2: the date "01/02/2024" could be 2024-01-02 or 2024-02-01; write dates as YYYY-MM-DD',
    ],
  ])('refuses %s', async (_name, content, message) => {
    await expect(readKev(fileOf(content), noSkips)).rejects.toEqual(feedError(`feed: ${message}`));
  });

  it('refuses the JSON wherever it is cut', () => {
    const json = JSON.stringify(kevCatalog(entries), null, 2);
    return fc.assert(
      fc.asyncProperty(fc.nat(json.length - 1), (length) =>
        expect(readKev(fileOf(json.slice(0, length)), noSkips)).rejects.toEqual(feedError('feed: ')),
      ),
      { seed: 1, numRuns: 100 },
    );
  });
});
