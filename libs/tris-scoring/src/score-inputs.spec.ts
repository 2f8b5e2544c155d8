import { addDays } from '@trisage/cve-model';
import fc from 'fast-check';
import { isDeepStrictEqual } from 'node:util';
import { score, scoreInputsOf } from './index';

const day = (n) => addDays('2026-06-01', n);
const anyPast = fc.integer({ min: -900, max: 0 }).map(day);
const anyCve = fc.record({
  publishedOn: fc.option(anyPast, { nil: null }),
  kev: fc.option(fc.record({ dateAdded: anyPast }), { nil: null, freq: 2 }),
  epss: fc.constantFrom(0.001, 0.2, 0.9),
});
const anyDay = fc.record({ offset: fc.nat(40), earlier: fc.constantFrom(0.001, 0.15, 0.85) });
const signalsOn = ({ epss, ...cve }, { offset, earlier }) => ({
  ...cve,
  cveId: 'CVE-2024-1000',
  cvss: { score: 8.1 },
  asOf: day(offset),
  epss: { score: epss, day: day(offset) },
  earlierEpss: { score: earlier, day: day(offset - 7) },
});

it('changes from one day to another whenever a score does, and mostly not otherwise', () => {
  let alike = 0;
  fc.assert(
    fc.property(anyCve, anyDay, anyDay, fc.boolean(), (cve, first, second, internet_facing) => {
      const [a, b] = [signalsOn(cve, first), signalsOn(cve, second)];
      if (!isDeepStrictEqual(scoreInputsOf(a), scoreInputsOf(b))) return;
      alike++;
      expect(score(a, { internet_facing }).exact).toBe(score(b, { internet_facing }).exact);
    }),
    { seed: 16, numRuns: 1_000 },
  );
  expect(alike).toBeGreaterThan(300);
});
