import { compareText, groupBy, inBatches, maxBy } from '.';

it('cuts a list into batches, the last one short', () => {
  expect([...inBatches([1, 2, 3, 4, 5], 2)]).toEqual([[1, 2], [3, 4], [5]]);
  expect([...inBatches([], 2)]).toEqual([]);
});

it('groups in order of appearance', () => {
  expect([...groupBy([3, 2, 1], (number) => number % 2)]).toEqual([
    [1, [3, 1]],
    [0, [2]],
  ]);
});

it('takes the first of equal maxima', () => {
  expect(maxBy(['a', 'bb', 'cc'], (text) => text.length)).toBe('bb');
  expect(maxBy([], String)).toBeUndefined();
});

it('sorts text by code, not by language', () => {
  expect(['b', 'ä', 'B'].sort(compareText)).toEqual(['B', 'b', 'ä']);
});
