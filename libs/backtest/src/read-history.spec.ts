import { fileOfBytes } from '@trisage/feeds';
import {
  enisaDump,
  epssCsv,
  exploitDbCsv,
  kevCatalog,
  kevEntry,
  nvdCve,
  nvdPage,
  vulnCheckKev,
} from '@trisage/testing';
import { backtest, headlineRankings, recordRankings } from '@trisage/tris-scoring';
import { readHistory } from './read-history';

const asOf = '2024-04-13';
const [A, B] = ['CVE-2023-0001', 'CVE-2023-0002'];

const kev = (day: string) => JSON.stringify(kevCatalog([kevEntry({ id: A, dateAdded: day })], day));
const epss = (day: string | null, score = 0.3, model?: string) =>
  epssCsv(day, { [A]: score, [B]: 0.1 }, model);
const nvd = (id: string, published: string, score: number, lastModified = published) =>
  JSON.stringify(nvdPage([nvdCve({ id, published, score, lastModified })]));
const KEV = kev('2024-06-01');

function read(texts: string[], onSkip = jest.fn()) {
  return readHistory(
    texts.map((text, at) => fileOfBytes(`file-${at}`, Buffer.from(text))),
    asOf,
    onSkip,
  );
}

describe('readHistory', () => {
  it('takes the newest EPSS file by the day, and a rise from the oldest of its model in 14 days', async () => {
    const days = ['2024-04-14', '2024-04-12', '2024-04-11', '2024-03-30', '2024-03-28'];
    const history = await read([KEV, ...days.map((day) => epss(day)), epss('2024-03-29', 0.3, 'v1')]);
    expect([history.epss.day, history.earlierEpss?.day]).toEqual(['2024-04-12', '2024-03-30']);
  });

  it("takes the newest KEV file and a record's last version, and passes over other files", async () => {
    const records = [nvd(A, '2023-01-01', 9.8, '2023-06-01'), nvd(A, '2023-01-01', 5)];
    const history = await read([KEV, kev('2024-05-01'), epss(asOf), ...records, 'Notes']);
    expect(history.kev.day).toBe('2024-06-01');
    expect([...history.records]).toEqual([[A, { publishedOn: '2023-01-01', cvss: 9.8 }]]);
  });

  it('gives the same rankings when later files are deleted', async () => {
    const known = [KEV, epss(asOf), exploitDbCsv([B], asOf), nvd(B, '2023-01-01', 5)];
    const later = [epss('2024-04-14', 0.9), exploitDbCsv([A], '2024-04-14'), nvd(A, '2024-04-14', 9.8)];
    const [then, now] = [await read(known), await read([...known, ...later])];
    expect([now.exploits.size, now.records.size]).toEqual([2, 2]);
    expect(headlineRankings(now, asOf)).toEqual(headlineRankings(then, asOf));
    expect(recordRankings(now, asOf)).toEqual(recordRankings(then, asOf));
  });

  it("uses the other lists' own entries up to the day, and no later one", async () => {
    const base = [KEV, epss(asOf)];
    const withLists = (...lists: object[]) => read([...base, ...lists.map((list) => JSON.stringify(list))]);
    const plain = headlineRankings(await read(base), asOf);
    const unknown = await withLists(
      vulnCheckKev({ [B]: '2024-04-14' }),
      enisaDump({ [A]: '2024-04-14' }, { [B]: asOf }),
    );
    expect(headlineRankings(unknown, asOf)).toEqual(plain);

    const known = await withLists(vulnCheckKev({ [B]: asOf }), enisaDump({ [B]: '2024-04-14' }));
    expect(headlineRankings(known, asOf).values[0].values[1]).toBeGreaterThanOrEqual(80);
    expect(backtest(known, asOf).exploitedLists).toEqual([{ source: 'VulnCheck KEV', cves: 1 }]);
  });

  it.each([
    ['no KEV file', [epss(asOf)], 'No KEV file was found'],
    ['a KEV file with no outcomes', [kev(asOf), epss(asOf)], 'The newest is of 2024-04-13'],
    ['an old EPSS file', [KEV, epss('2024-04-05')], 'The nearest is of 2024-04-05'],
    ['a later EPSS file', [KEV, epss('2024-04-14')], 'The nearest is of 2024-04-14'],
  ])('refuses %s', async (_name, texts, message) => {
    await expect(read(texts)).rejects.toThrow(message);
  });

  it('does not guess the day of an undated EPSS file', async () => {
    const onSkip = jest.fn();
    await expect(read([KEV, epss(null)], onSkip)).rejects.toThrow('No dated EPSS file');
    expect(onSkip).toHaveBeenCalledWith(expect.stringContaining('file-1'));
  });
});
