import fc from 'fast-check';
import { compareVersions, fixesAbove, listedFixes, versionFixingAll } from './versions';

it.each([
  ['1.9.0', '1.10.0'],
  ['1.2', '1.2.1'],
  ['v0.17.0', '0.18.0'],
  ['2.0.0-beta9', '2.0.0'],
  ['2.0.0-alpha.2', '2.0.0-rc.1'],
  ['1.1.1', '1.1.1a'],
  ['1.1.1k-1+deb11u2', '1.1.1n-0+deb11u1'],
  ['7.74.0-1.3+deb11u9', '7.74.0-1.3+deb11u10'],
  ['1.0~rc1-1', '1.0-1'],
  ['9.9-1', '1:1.0-1'],
  ['1.2-r9', '1.2.1-r0'],
  ['1.1.1c-r0', '1.1.1c-r10'],
  ['3.0.7-6.el9_2', '3.0.7-16.el9_2'],
  ['5.2.9.RELEASE', '5.2.20.RELEASE'],
])('%s comes before %s', (older, newer) => {
  expect(compareVersions(older, newer)).toBeLessThan(0);
  expect(compareVersions(newer, older)).toBeGreaterThan(0);
});

it('is an order, whatever the text', () => {
  const version = fc.stringMatching(/^[0-9a-cr.:~+-]{0,7}$/);
  fc.assert(
    fc.property(version, version, version, (...three) => {
      const [a, b, c] = three.sort(compareVersions);
      expect(
        [compareVersions(a, b), compareVersions(b, c), compareVersions(a, c)].every((order) => order <= 0),
      ).toBe(true);
    }),
    { seed: 1, numRuns: 500 },
  );
});

it.each([
  ['2.15.0, 2.3.1, 2.12.2', '2.11.0', '2.12.2'],
  ['2.15.0, 2.3.1, 2.12.2', '2.14.1', '2.15.0'],
  ['2.15.0, 2.3.1', null, '2.15.0'],
  ['5.3.12 / 5.4.2', '5.4.0', '5.4.2'],
  ['>= 1.2, < 2', '1.0', '>= 1.2, < 2'],
])('of the fixes %s, with %s installed, takes %s', (fixes, installed, expected) => {
  expect(fixesAbove(fixes, installed)[0]).toBe(expected);
});

it.each([
  [['2.12.2, 2.15.0', '2.13.2'], '2.15.0'],
  [['2.12.2, 2.15.0', '2.12.4, 2.17.1'], '2.12.4'],
  [['1.5.0, 2.1.0', '1.7.0'], '1.7.0'],
  [['1.5.0, 2.1.0', '2.0.3'], '2.1.0'],
  [['4.17.12', '4.17.21'], '4.17.21'],
  [[], null],
])('closes flaws fixed in %j with %s', (fixes, expected) => {
  expect(versionFixingAll(fixes.map(listedFixes))).toBe(expected);
});
