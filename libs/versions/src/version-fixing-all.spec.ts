import fc from 'fast-check';
import { compareVersions, fixesAbove, versionFixingAll } from '.';

function fixingAll(stated: string[]): string | null {
  return versionFixingAll(
    stated.map((text) => fixesAbove(text, null, 'maven')),
    'maven',
  );
}

it.each([
  [['4.17.12', '4.17.21'], '4.17.21'],
  [['2.12.2, 2.15.0', '2.13.2'], '2.15.0'],
  [['2.12.2, 2.15.0', '2.12.4, 2.17.1'], '2.12.4'],
  [['1.5.0, 2.1.0', '1.7.0'], '1.7.0'],
  [['1.5.0, 2.1.0', '2.0.3'], '2.1.0'],
  [['2, 2.1', '2.0.3'], '2.0.3'],
  [['2.9.10.4, 2.10.0', '2.9.10.8'], '2.9.10.8'],
  [['1.0', 'none'], null],
  [[], null],
])('closes flaws fixed in %j with %s', (stated, expected) => {
  expect(fixingAll(stated)).toBe(expected);
});

it('agrees with trying each version against each flaw', () => {
  // Each flaw has one patch for each of some minor versions, and the last is there in all later ones.
  const flaw = fc.uniqueArray(fc.tuple(fc.nat(3), fc.nat(4)), { minLength: 1, selector: ([minor]) => minor });
  fc.assert(
    fc.property(fc.array(flaw, { minLength: 1, maxLength: 5 }), (flaws) => {
      const spell = (fix: number[]): string => `1.${fix.join('.')}`;
      const fixing = flaws
        .flat()
        .filter(([minor, patch]) =>
          flaws.every(
            (fixes) =>
              fixes.every((fix) => fix[0] < minor) ||
              fixes.some((fix) => fix[0] === minor && fix[1] <= patch),
          ),
        );
      const [lowest] = fixing.map(spell).sort(compareVersions);
      expect(fixingAll(flaws.map((fixes) => fixes.map(spell).join(', ')))).toBe(lowest);
    }),
    { seed: 1, numRuns: 300 },
  );
});
