import { Warnings } from './warnings';
import { ReportTimes } from './report-times';

it.each([
  ['Feb 9, 2026 10:48:42 MST', '2026-02-09T17:48:42.000Z'],
  ['12 Mar 2026 12:05AM GMT-0400', '2026-03-12T04:05:00.000Z'],
  ['05/13/2026 at 09:00:00 (GMT+0530)', '2026-05-13T03:30:00.000Z'],
  ['22.09.2026 13:01', '2026-09-22T13:01:00.000Z'],
  ['5/5/26', '2026-05-05T00:00:00.000Z'],
  ['05/06/2026', null],
  ['31/02/2026', null],
  ['soon', null],
])('reads %j, or warns', (written, instant) => {
  const warnings = new Warnings();
  const times = new ReportTimes(warnings);
  expect(times.instant(times.note(written, 2))).toBe(instant);
  expect(warnings.toEvents()).toHaveLength(instant === null ? 1 : 0);
});
