import fc from 'fast-check';
import { pairHits } from './hits';

const located = (hit) => ({ hit: typeof hit === 'number' ? { line: hit } : hit, isClosed: false });
const paired = (known, seen) =>
  pairHits(known.map(located), seen.map(located))
    .map((pair) => `${pair.known.hit.line}>${pair.seen.hit.line}${pair.isAmbiguous ? '?' : ''}`)
    .sort();

it.each([
  ['in order when all shift', [10, 20], [20, 30], ['10>20', '20>30']],
  ['the one that stayed when another is fixed', [10, 250], [255], ['250>255']],
  ['nothing with a new hit below one that stayed', [10, 250], [250, 400], ['250>250']],
  ['in doubt between two that are as near', [10], [5, 16], ['10>5?']],
  [
    'by fingerprint, whatever the lines',
    [{ line: 10, fingerprint: 'a' }],
    [
      { line: 10, fingerprint: 'b' },
      { line: 90, fingerprint: 'a' },
    ],
    ['10>90'],
  ],
  [
    'nothing with another fingerprint',
    [{ line: 10, fingerprint: 'a' }],
    [{ line: 10, fingerprint: 'b' }],
    [],
  ],
  [
    'in doubt when only the code agrees',
    [{ line: 10, fingerprint: 'a', snippet: 's' }],
    [{ line: 30, fingerprint: 'b', snippet: 's' }],
    ['10>30?'],
  ],
  ['nothing with other code', [{ line: 10, snippet: 's' }], [{ line: 10, snippet: 't' }], []],
])('pairs %s', (_name, known, seen, pairs) => {
  expect(paired(known, seen)).toEqual(pairs);
});

it('does not reopen a fixed hit for a new one on another line', () => {
  expect(pairHits([{ hit: { line: 10 }, isClosed: true }], [located(40)])).toEqual([]);
});

it('pairs no hit twice, and every hit with itself when lines are added above', () => {
  const lines = fc.uniqueArray(fc.integer({ min: 1, max: 60 }), { maxLength: 12 });
  fc.assert(
    fc.property(lines, lines, fc.nat(40), (known, seen, shift) => {
      const pairs = pairHits(known.map(located), seen.map(located));
      expect(new Set(pairs.flatMap((pair) => [pair.known, pair.seen])).size).toBe(2 * pairs.length);
      expect(
        paired(
          known,
          known.map((line) => line + shift),
        ),
      ).toEqual(known.map((line) => `${line}>${line + shift}`).sort());
    }),
    { seed: 14 },
  );
});
