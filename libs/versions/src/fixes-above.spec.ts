import fc from 'fast-check';
import { compareVersions, fixesAbove, VERSION_SCHEMES, type VersionScheme } from '.';

it.each([
  ['4.17.21', '4.17.21'],
  ['2.15.0, 2.3.1,2.12.2, 2.15', '2.3.1 2.12.2 2.15.0'],
  ['5.3.12 / 5.4.2', '5.3.12 5.4.2'],
  ['>=4.17.19', '4.17.19'],
  ['>= 1.2, < 2', '1.2'],
  ['>=0.7.3 <0.8.0 || >=0.8.1', '0.7.3 0.8.1'],
  ['^1.2.3 || ~2.0.4', '1.2.3 2.0.4'],
  ['^0.7.3, >= 0.8.1', '0.7.3 0.8.1'],
  ['~> 5.2.4, >= 5.2.4.3, >= 6.0.3.1', '5.2.4.3 6.0.3.1'],
  ['>= 5.2.4.3, ~> 5.2.4, >= 6.0.3.1', '5.2.4.3 6.0.3.1'],
  ['~> 5.2.8, ~> 6.1.7, >= 6.1.7.1, >= 7.0.4.1', '5.2.8 6.1.7.1 7.0.4.1'],
  ['~> 4.2.5.1, >= 5.0.0.beta1.1', '4.2.5.1 5.0.0.beta1.1'],
  ['[1.2,)', '1.2'],
  ['[1.2, 1.3),(1.4,1.5],[2.0]', '1.2 2.0'],
  ['1.2.3 - 1.4.0', '1.2.3'],
  ['1.2.3 or later', '1.2.3'],
  ['1.2.3+', '1.2.3'],
  ['1.2.3 (2021-01-05)', '1.2.3'],
  ['15.2(4)M3, 15.3(3)', '15.2(4)M3 15.3(3)'],
])('reads %s as %s', (stated, fixes) => {
  expect(fixesAbove(stated, null, 'generic')).toEqual(fixes.split(' '));
});

it.each([
  '',
  'none',
  '0',
  '*',
  '1.2.x',
  '1.2.*',
  '>1.2',
  '< 2.0',
  '(,1.2]',
  '>= 1.2, != 1.2.0',
  '~> 1.2.0, > 1.2.3',
  '8 Update 291',
  '1f'.repeat(20),
])('finds no version to name in "%s"', (stated) => {
  expect(fixesAbove(stated, null, 'generic')).toEqual([]);
});

it.each<[VersionScheme, string, string, string[]]>([
  ['maven', '2.3.1, 2.12.2, 2.15.0', '2.11.0', ['2.12.2', '2.15.0']],
  ['maven', '2.3.1, 2.12.2', '2.14.0', []],
  ['semver', '1.2.3', 'v1.2.3', []],
  ['rubygems', '~> 5.2.4, >= 5.2.4.3, >= 6.0.3.1', '6.0.2', ['6.0.3.1']],
  ['debian', '1.2.11-2', '1:1.2.11-1', ['1:1.2.11-2']],
  ['debian', '1.2.11-1', '1:1.2.11-2', []],
  ['debian', '1:1.0-1', '2.0-1', ['1:1.0-1']],
  ['debian', '1:3.0-1', '2:1.0-1', []],
  ['redhat', '1:1.1.1k-9.el8', '1.1.1k-7.el8', ['1:1.1.1k-9.el8']],
  ['redhat', '2.28-9.el8', '0:2.28-7.el8', ['2.28-9.el8']],
  ['pypi', '1.0, 2.4', '2.3ubuntu1', ['2.4']],
  ['packagist', '3.0-p1, 3.1', '3.0.1', ['3.1']],
  ['packagist', '3.0.0-beta, 3.0.1', 'v3.0', ['3.0.1']],
  ['packagist', '1.9.0-ALPHA.2, 1.9.0', '1.9.0-BETA.1', ['1.9.0']],
])('in %s, of %s with %s installed, offers %j', (scheme, stated, installed, fixes) => {
  expect(fixesAbove(stated, installed, scheme)).toEqual(fixes);
});

it('offers only plain versions that rise from the installed one, whatever the text', () => {
  const version = fc.stringMatching(/^([12]:)?[0-3](\.[0-3]){0,2}(-rc1|-1|a)?$/);
  const glue = fc.constantFrom(', ', ' / ', ' ', ' || ', '>=', '>', '<', '~> ', '^', '[', ',)', '*');
  const stated = fc.array(fc.oneof(version, version, glue, glue, fc.string({ maxLength: 2 })));
  fc.assert(
    fc.property(stated, version, fc.constantFrom(...VERSION_SCHEMES), (pieces, installed, scheme) => {
      let previous = installed;
      for (const fix of fixesAbove(pieces.join(''), installed, scheme)) {
        expect(fix).toMatch(/^\w[^\s<>=,*|[\]]*$/);
        expect(compareVersions(fix, previous, scheme)).toBeGreaterThan(0);
        previous = fix;
      }
    }),
    { seed: 1, numRuns: 1000 },
  );
});
