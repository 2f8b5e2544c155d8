import { Readable } from 'node:stream';
import { type CsvRow, readCsv } from '../index';

async function read(text: string, onPreamble?: (cells: string[]) => void): Promise<CsvRow[]> {
  const chunks = Readable.from(text.match(/[^]{1,999}/g) ?? []);
  const batches = readCsv(chunks, { isHeader: (cells) => cells.includes('Host'), onPreamble });
  return (await Readable.from(batches).toArray()).flat();
}

describe('readCsv', () => {
  it.each([
    ['commas', 'Host,CVE ID\na,"b,;c"\n'],
    ['semicolons', 'Host;CVE ID\r\na;"b,;c"\r\n'],
    ['tabs', 'cve_id\tHost\rb,;c\ta'],
    ['a hint', 'sep=|\nHost|CVE ID\na|b,;c\n'],
    ['spaces after commas', '"Host", "CVE ID"\n a , "b,;c"\n'],
    ['blank rows and a repeated header', 'Host,CVE ID\n\n,\nHost,CVE ID\na,"b,;c"\n'],
  ])('reads %s', async (_name, text) => {
    const rows = await read(text);
    expect(rows.map((row) => [row.get('host'), row.get('CVE', 'Cve-Id')])).toEqual([['a', 'b,;c']]);
  });

  it('hands over title rows, and numbers rows by their first line', async () => {
    const titles: string[][] = [];
    const rows = await read('"Weekly; all;x\n\nBy;me\nHost;Note\na;"1\r\n2"\nb\nc;5" disk;more', (cells) =>
      titles.push(cells),
    );
    expect(titles.at(-1)).toEqual(['By', 'me']);
    expect(rows.map((row) => [row.line, row.get('Note'), row.short])).toEqual([
      [5, '1\r\n2', false],
      [7, null, true],
      [8, '5" disk', false],
    ]);
    expect([rows[1]?.has('note'), rows[1]?.has('Port')]).toEqual([true, false]);
  });

  it('reads a very long cell', async () => {
    const [row] = await read(`Host,Note\na,"${'x'.repeat(600_000)}"`);
    expect(row?.get('Note')).toHaveLength(600_000);
  });

  it.each([
    ['Host,Note\na,b\nc,"cut\noff', /^line 3: a quoted cell is never closed/],
    ['Host,Note\na,"open\nb,"c"\n', /^line 2: a quoted cell is never closed/],
    ['a,b\n1,2', /no header row/],
    ['', /empty/],
  ])('refuses %j', (text, message) => expect(read(text)).rejects.toThrow(message));
});
