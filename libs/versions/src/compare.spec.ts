import fc from 'fast-check';
import { compareVersions, VERSION_SCHEMES, type VersionScheme } from '.';

/** Each line rises from left to right; `=` joins the spellings of one version. */
const ORDERS: [VersionScheme, string][] = [
  ['semver', '3.1.0-7 3.1.0-next.2 3.1.0-next.10 3.1.0-next.a 3.1.0=v3.1.0=3.1.0+ci.5=3.1 3.1.9 3.1.10'],
  ['semver', 'v0.0.0-20210101000000-abcdef123456 v0.1.0 go1.21rc2 go1.21.0=v1.21.0 v20.10.7+incompatible'],
  ['nuget', '4.2-Alpha 4.2-beta=4.2.0-BETA 4.2=4.2.0.0=4.02 4.2.0.1'],
  ['pub', '2.4.0-dev.1 2.4.0 2.4.0+2 2.4.0+10 2.4.0+hotfix 2.4.1'],
  ['debian', '2.3~~ 2.3~rc1-1 2.3=0:2.3-0 2.3-4~bpo1 2.3-4 2.3-4ubuntu1 2.3-4+deb12u9 2.3-4+deb12u10'],
  ['debian', '2.3-9 2.3a-1 2.3+dfsg-1 2.3-1-1 2.3.0-1 1:0.1-1'],
  ['redhat', '3.0~rc1-1 3.0 3.0-6.el9=0:3.0-6.el9 3.0-6.el9_2 3.0-16.el9 3.0^git1-1 3.0a-1 3.0.1-1 1:0.1-1'],
  ['alpine', '3.02 3.1_alpha 3.1_rc2-r5 3.1 3.1-r9 3.1-r10 3.1_git20240101-r0 3.1_p1-r0 3.1a-r0 3.1.0-r0'],
  ['maven', '4-alpha-2=4.0a2 4-M1 4-RC1=4-cr1 4-SNAPSHOT 4=4.0.0.Final=4.0-GA 4-sp1 4-jre 4-2 4.0.1'],
  ['maven', '5.2.0.M2 5.2.0.RC1 5.2.0.RELEASE 5.2.0-1 5.2.9.RELEASE 5.2.20.RELEASE 9.4.9.v20180320 9.4.10'],
  ['pypi', '9.9-custom 3.0.dev2 3.0a1.dev1 3.0a1=3.0-ALPHA.1 3.0rc1=3.0c1 3=3.0.0 3.0+cpu 3.0+2'],
  ['pypi', '3.0 3.0.post1.dev1 3.0.post1=3.0-1 3.0.1 2024.1 1!0.1'],
  ['rubygems', '6.1.0.beta2 6.1.0.beta10 6.1.0-1=6.1.pre.1 6.1.0.rc.a 6.1.0.rc.0.a 6.1.rc 6.1=6.1.0 6.1.0.1'],
  ['packagist', 'dev-main 5.4.0-dev 5.4.0-alpha2=5.4.0a2 5.4.0-beta1 5.4.0-RC1 5.4.0=v5.4.0 5.4.0-p1 5.4.1'],
  ['cran', '2.3 2.3-0=2.3.0 2.3-9 2.3.10'],
  ['hackage', '0.9.9 0.10 0.10.0 0.10.0.1'],
  ['openssl', '1.0.2-beta3 1.0.2 1.0.2k-dev 1.0.2k=1.0.2k-fips 1.0.2z 1.0.2za 1.1.0-pre5 1.1.0 3.0.9 3.0.10'],
  ['generic', '1.0.2 1.0.2a 1.0.2k 1.0.2m 1.0.2m-1 1.0.2za 1.0.10'],
  ['generic', '7.4 7.4p1 7.4p2 7.10p1 8u31 8u291 10.0.14393.953 10.0.14393.2485 10.0.17763.1'],
  ['generic', '1.8.0 1.8.0_31 1.8.0_291=1.8.0.291 1.8.0_291-b10 1.8.1'],
  [
    'generic',
    '2.0~1 2.0-alpha1=2.0a1 2.0-beta9 2.0.0-beta10 2.0.0.M1 2.0-rc1 2=v2.0.0=2.0.Final 2.0-r3 2.0.1',
  ],
  ['generic', '9.9-1 1:2.3-4 1:2.3-4ubuntu1 1:2.3-4ubuntu1.2 1:2.3-10 1:2.3.1-1'],
];

it.each(ORDERS)('%s orders %s', (scheme, line) => {
  const versions = line.split(' ').flatMap((same, place) => same.split('=').map((text) => ({ text, place })));
  const wrong = versions.flatMap((a) =>
    versions
      .filter((b) => compareVersions(a.text, b.text, scheme) !== Math.sign(a.place - b.place))
      .map((b) => [a.text, b.text]),
  );
  expect(wrong).toEqual([]);
});

it('takes the generic scheme by default', () => {
  expect(compareVersions('1.0.2k', ' 1.0.2 ')).toBeGreaterThan(0);
});

describe.each(VERSION_SCHEMES)('%s', (scheme) => {
  const pieces = '0 1 2 10 01 . . . - ~ + _ : ! ^ a p r rc dev final'.split(' ');
  const text = fc.oneof(
    { weight: 5, arbitrary: fc.string({ unit: fc.constantFrom(...pieces), maxLength: 7 }) },
    { weight: 1, arbitrary: fc.string({ unit: 'binary' }) },
  );

  it('is a total order of any text', () => {
    const compare = (a: string, b: string): number => compareVersions(a, b, scheme);
    fc.assert(
      fc.property(fc.array(text, { maxLength: 8 }), (texts) =>
        texts
          .sort(compare)
          .every((a, at) =>
            texts.slice(at).every((b) => compare(a, b) <= 0 && compare(a, b) === -compare(b, a)),
          ),
      ),
      { seed: 1 },
    );
  });

  it('orders three numbers of any size by their values', () => {
    const number = fc.oneof(fc.bigInt(0n, 2n), fc.bigInt(0n, 10n ** 30n));
    fc.assert(
      fc.property(fc.tuple(number, number, number), fc.nat(2), number, (numbers, at, other) => {
        const own = numbers[at] ?? 0n;
        const changed = numbers.with(at, own + 1n).fill(other, at + 1);
        expect(compareVersions(numbers.join('.'), changed.join('.'), scheme)).toBeLessThan(0);
      }),
      { seed: 1 },
    );
  });

  it('orders numbers of more than 65,535 digits', () => {
    expect(compareVersions('9'.repeat(65_535), '1'.repeat(65_537), scheme)).toBeLessThan(0);
  });
});
