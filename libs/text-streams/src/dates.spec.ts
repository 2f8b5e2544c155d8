import { parseDate, parseTime } from './index';

it.each([
  ['2026-02-09T10:48:42+01:00', '2026-02-09T09:48:42.000Z'],
  ['1770634122', '2026-02-09T10:48:42.000Z'],
  ['Mon Feb  9 10:48:42 2026', '2026-02-09T10:48:42.000Z'],
  ['lun., 9 févr. 2026 10:48:42', '2026-02-09T10:48:42.000Z'],
  ['Mo., 9 März 2026 10:48:42', '2026-03-09T10:48:42.000Z'],
  ['9 Nothing 2026', null],
  ['02/09/2026', null],
])('reads the time %j', (written, instant) => {
  expect(parseTime(written)).toBe(instant);
});

it.each([
  ['02/09/2026', 'month-first', '2026-02-09'],
  ['02/09/2026', 'day-first', '2026-09-02'],
  ['22/09/2026', 'month-first', '2026-09-22'],
  ['2026-02-09T23:00:00-05:00', 'day-first', '2026-02-09'],
  ['2026-02-091', 'day-first', null],
  ['30 Feb 2026', 'day-first', null],
])('reads the date %j, %s', (written, order, day) => {
  expect(parseDate(written, order)).toBe(day);
});
