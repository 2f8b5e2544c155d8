import { percent, relative, someOf } from './format';

it.each([
  [null, 'unknown'],
  [0, '0%'],
  [0.0004, '<0.1%'],
  [0.1234, '12.3%'],
  [0.99999, '>99.9%'],
  [1, '100%'],
])('shows the share %s as %s', (share, text) => expect(percent(share)).toBe(text));

it.each([
  ['2026-03-10T12:00:30Z', 'just now'],
  ['2026-03-10T11:01:00Z', '59 minutes ago'],
  ['2026-03-11T11:59:00Z', 'in 23 hours'],
  ['2026-03-09T12:00:00Z', '1 day ago'],
  ['2023-01-01T00:00:00Z', '3 years ago'],
])('says of %s: %s', (time, text) => expect(relative(time, Date.parse('2026-03-10T12:00:00Z'))).toBe(text));

it('counts the names that it leaves out', () => {
  expect([someOf(['a', 'b']), someOf(['a', 'b', 'c'])]).toEqual(['a, b', 'a, b and 1 more']);
});
