import { tryAgainIn } from './errors';

it.each([
  [1, '1 second'],
  [59, '59 seconds'],
  [61, '2 minutes'],
  [3_599, '1 hour'],
  [82_861, '23 hours and 2 minutes'],
])('words a wait of %i s as %s', (seconds, words) => {
  expect(tryAgainIn(seconds)).toBe(`Try again in ${words}.`);
});
