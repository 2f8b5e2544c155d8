import fc from 'fast-check';
import { choice, instant } from './request-fields';

const { read } = instant('start');

it.each([
  '2027-3-31',
  '2027/03/31',
  '31.03.2027',
  '31 March 2027',
  '31-Mar-2027',
  'Mar 31st, 2027',
  '3/31/2027',
  '31/03/2027',
])('reads %s as a day', (text) =>
  expect([read(text), instant('end').read(text)]).toEqual([
    '2027-03-31T00:00:00.000Z',
    '2027-03-31T23:59:59.999Z',
  ]),
);

it.each(['03/04/2027', '31 Smarch 2027', '30.02.2027', '2027/13/01', 'next week', '1/1/27'])(
  'refuses %s',
  (text) => {
    expect(read(text)).toBeUndefined();
  },
);

it('reads back any day as English and German write it, with a time too', () => {
  const days = fc.integer({ min: 0, max: 40_000 }).map((days) => new Date(days * 86_400_000));
  const spell = (date, locale, month) =>
    date.toLocaleDateString(locale, { timeZone: 'UTC', year: 'numeric', month, day: 'numeric' });
  fc.assert(
    fc.property(days, (date) => {
      for (const text of [
        spell(date, 'en-US', 'long'),
        spell(date, 'en-GB', 'short'),
        spell(date, 'de', 'numeric'),
      ])
        expect(read(`${text} 00:00`)).toBe(date.toISOString());
    }),
    { seed: 1, numRuns: 50 },
  );
});

it('takes a choice as people type it', () => {
  const states = choice(['in_review', 'medium']);
  expect(['In Review', 'in-review', 'INREVIEW', 'Moderate', 'crit', '-'].map(states.read)).toEqual([
    'in_review',
    'in_review',
    'in_review',
    'medium',
    undefined,
    undefined,
  ]);
});
