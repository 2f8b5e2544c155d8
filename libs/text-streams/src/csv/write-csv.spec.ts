import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { csvLines } from './write-csv';

it.each(['=1+1', '+1', '-1', '@SUM(A1)', '\tx', '\rx', '\nx', '  =1+1', '＝1+1'])('disarms %j', (text) => {
  expect(parse(csvLines([[text, 'x']]))).toEqual([[`'${text}`, 'x']]);
});

it('keeps numbers, spells out booleans and leaves unknown values empty', () => {
  expect(csvLines([[-3, 0, false, null, ['a', 'b'], { a: 1 }, 'a;b', '\0=1']], '\r\n')).toBe(
    `-3,0,false,,a b,"{""a"":1}","a;b",'=1\r\n`,
  );
});

it('cuts a cell that Excel could not hold', () => {
  expect(csvLines([['x'.repeat(40_000)]])).toBe(`${'x'.repeat(32_000)}…\n`);
});

it('gives back any text in its own cell', () => {
  const text = fc.string({ unit: fc.constantFrom(...'a,;"\n\r\t=- Ж') }).map((rest) => `a${rest}`);
  fc.assert(
    fc.property(fc.array(fc.tuple(text, text), { minLength: 1 }), (rows) => {
      expect(parse(csvLines(rows, '\r\n'))).toEqual(rows);
    }),
    { seed: 1, numRuns: 100 },
  );
});
