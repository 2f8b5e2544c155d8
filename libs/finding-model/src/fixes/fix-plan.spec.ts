import fc from 'fast-check';
import type { FindingDetails } from '../findings/details';
import { compareVersions } from '../findings/versions';
import { type Fixable, planFixes } from './fix-plan';
import { type Remedy, remedyOf } from './remedy';

function remedy(given: Partial<FindingDetails>, location = '0/tcp'): Remedy | null {
  const details: FindingDetails = {
    rule: '1',
    title: 'A flaw',
    severity: 'high',
    cvssScore: null,
    cvssVector: null,
    cveIds: [],
    aliases: [],
    cweIds: [],
    packageName: null,
    purls: [],
    installedVersion: null,
    fixedVersion: null,
    laterFixes: [],
    solution: null,
    scanners: ['nessus'],
  };
  return remedyOf({ ...details, ...given }, location);
}

describe('remedyOf', () => {
  it('knows no fix without a version or a solution', () => {
    expect(remedy({ packageName: 'gate' })).toBeNull();
  });

  it.each([
    ['Upgrade to Apache Tomcat version 8.5.78 or later.', 'A flaw', 'Apache Tomcat', '8.5.78'],
    ['Upgrade to PHP version 5.3.12 / 5.4.2 or later.', 'A flaw', 'PHP', '5.3.12'],
    ['Update to version 1.9.0 or later.', 'jQuery < 1.9.0 XSS Vulnerability', 'jQuery', '1.9.0'],
    ['Upgrade to version 4.3.1 or later.', 'TWiki Cross-Site Request Forgery', 'TWiki', '4.3.1'],
    [
      'Update to version 117 or later, see below.',
      'Mozilla Firefox Security Update',
      'Mozilla Firefox',
      '117',
    ],
  ])('reads "%s"', (solution, title, product, version) => {
    expect(remedy({ solution, title, installedVersion: '5.3.1' })?.upgrade).toEqual({ product, version });
  });

  it.each([
    ['Apply Security Update 5005030', true],
    ['Apply Cumulative Update KB5005030.', true],
    ["Run 'yum update kernel' to update your system.", true],
    ['Purchase or generate a proper certificate for this service.', true],
    ['Apply the security update from Microsoft.', false],
    ['Updates are available. Please see the references for more information.', false],
    ['Please refer to the Security Update Guide for more information.', false],
    ['Upgrade to a newer version.', false],
    ['Update to version 2.0 or later.', false],
    ['Update the affected packages.', false],
  ])('two rules that say "%s" share a fix: %s', (solution, shared) => {
    expect(remedy({ solution })?.key === remedy({ solution, rule: '2' })?.key).toBe(shared);
  });

  it.each([
    ['Disable this service if you do not use it.', false],
    ['Change the password as soon as possible.', false],
    ['Set the Content-Security-Policy header.', true],
  ])('"%s" is one action on two ports: %s', (solution, shared) => {
    expect(remedy({ solution }, '23/tcp')?.key === remedy({ solution, rule: '2' }, '80/tcp')?.key).toBe(
      shared,
    );
  });

  it.each([
    ['CentOS 7 : glibc (CESA-2020:3861)', 'update centos glibc', 'glibc packages (CentOS)'],
    ['CentOS 7 : glibc (CESA-2021:0348)', 'update centos glibc', 'glibc packages (CentOS)'],
    [
      'Ubuntu 18.04 LTS / 20.04 LTS : curl vulnerabilities (USN-5702-1)',
      'update ubuntu curl',
      'curl packages (Ubuntu)',
    ],
  ])('takes the package from "%s"', (title, key, what) => {
    expect(remedy({ title, solution: 'Update the affected packages.' })).toEqual({
      key,
      upgrade: null,
      action: `Update the ${what}`,
    });
  });

  it('keeps apart the packages of two distributions', () => {
    const keyOf = (purl: string): string | undefined =>
      remedy({ packageName: 'openssl', fixedVersion: '3', purls: [purl] })?.key;
    expect(keyOf('pkg:deb/debian/openssl@1')).not.toBe(keyOf('pkg:apk/alpine/openssl@1'));
  });
});

describe('planFixes', () => {
  it('upgrades each asset once, and puts one grave finding before several minor ones', () => {
    const rows = [
      [1, 50, 'a', '1.9'],
      [1, 50, 'a', '1.10'],
      [2, 50, 'a', '1.10'],
      [3, 45, 'a', '1.9'],
      [1, 90, 'b', null],
      [1, 99, null, null],
    ] as const;
    const plan = planFixes(
      rows.map(([assetId, exactScore, fixKey, fixVersion], id) => ({
        id,
        assetId,
        exactScore,
        fixKey,
        fixVersion,
      })),
    );
    expect(plan.fixes.map(({ version, findingIds }) => [version, findingIds])).toEqual([
      [null, [4]],
      ['1.10', [0, 1, 2]],
      ['1.9', [3]],
    ]);
    expect(plan.withoutFix).toBe(1);
  });

  it('gives each fixable finding one fix that is high enough, in any order', () => {
    const finding = fc.record({
      assetId: fc.nat(3),
      exactScore: fc.nat(100),
      fixKey: fc.constantFrom('a', 'b', null),
      fixVersion: fc.constantFrom('1.2', '1.10', '2.0-rc1', '2.0'),
    });
    fc.assert(
      fc.property(fc.array(finding), (given) => {
        const findings: Fixable[] = given.map((one, id) => ({ ...one, id }));
        const { fixes } = planFixes(findings);
        for (const { id, fixKey, fixVersion } of findings) {
          const own = fixes.filter(({ findingIds }) => findingIds.includes(id));
          expect(own.map(({ version }) => compareVersions(version ?? '', fixVersion ?? '') >= 0)).toEqual(
            fixKey ? [true] : [],
          );
        }
        expect(planFixes(findings.toReversed()).fixes.map(({ key }) => key)).toEqual(
          fixes.map(({ key }) => key),
        );
      }),
      { seed: 7 },
    );
  });
});
