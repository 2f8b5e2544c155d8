import { osvRecord } from '@trisage/testing';
import { exportedEcosystems } from './ecosystems';
import { heldAdvisories } from './fixtures/held-advisories';
import { findingsOfList } from './list-findings';
import { Matcher } from './matcher';
import { packageQueryOf } from './package-query';

const component = (purl, more = {}) => ({
  purl,
  name: /([^/@]*)(?:@[^/]*)?$/.exec(purl.split('?')[0])[1],
  version: null,
  ...more,
});
const ranged = (events, more = {}) => ({
  id: 'GHSA-a',
  affected: [{ package: { ecosystem: 'npm', name: 'a' }, ranges: [{ type: 'SEMVER', events }], ...more }],
});

async function matchesOf(records, ...components) {
  const matcher = new Matcher(heldAdvisories(records));
  return matcher.withFindings(await matcher.match(components));
}
const findingsOf = async (records, ...components) =>
  findingsOfList(await matchesOf(records, ...components), []).findings;
const affectedAmong = async (record, versions) =>
  (await matchesOf([record], ...versions.map((version) => component(`pkg:npm/a@${version}`))))
    .filter(({ advisoryIds }) => advisoryIds.length > 0)
    .map(({ query }) => query.version);

describe('ranges', () => {
  const VERSIONS = ['0.0.0-a', '1.0.0', '1.9.0', '1.10.0-rc.1', '1.10.0', '2.0.0'];

  it.each([
    ['end before the fix', [{ introduced: '1.0.0' }, { fixed: '1.10.0' }], VERSIONS.slice(1, 4)],
    [
      'include the last affected version',
      [{ introduced: '1.9.0' }, { last_affected: '1.10.0' }],
      VERSIONS.slice(2, 5),
    ],
    ['start before everything at 0', [{ introduced: '0' }], VERSIONS],
    [
      'may be in any order',
      [{ introduced: '2.0.0' }, { fixed: '1.9.0' }, { introduced: '1.0.0' }],
      ['1.0.0', '2.0.0'],
    ],
    [
      'may start where a later written one ends',
      [{ introduced: '1.9.0' }, { fixed: '2.0.0' }, { introduced: '1.0.0' }, { fixed: '1.9.0' }],
      VERSIONS.slice(1, 5),
    ],
    ['may hold one version, end first', [{ last_affected: '1.9.0' }, { introduced: '1.9.0' }], ['1.9.0']],
    ['stop at a limit', [{ introduced: '0' }, { limit: '1.9.0' }], VERSIONS.slice(0, 2)],
    ['take * for no limit', [{ introduced: '1.10.0' }, { limit: '*' }], VERSIONS.slice(4)],
  ])('%s', async (_name, events, expected) => {
    expect(await affectedAmong(ranged(events), VERSIONS)).toEqual(expected);
  });

  it('skip commits and what is malformed, count the latter, and still use listed versions', async () => {
    const ranges = [
      { type: 'GIT', events: [{ introduced: '0' }] },
      { type: 'SEMVER', events: [{ fixed: '9.0.0' }] },
      'x',
    ];
    const record = ranged([], { ranges, versions: ['1.9.0'] });
    let bad = 0;
    heldAdvisories([record], () => bad++);
    expect([bad, await affectedAmong(record, VERSIONS)]).toEqual([2, ['1.9.0']]);
  });

  it('agree with a walk over every version, for shuffled events', async () => {
    let seed = 19;
    const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
    const versions = Array.from({ length: 24 }, (_, minor) => `1.${minor}.0`);
    for (let round = 0; round < 100; round++) {
      const [events, expected] = [[], []];
      let isAffected = false;
      for (const version of versions) {
        const turns = random() < 0.25;
        const isLast = turns && isAffected && random() < 0.5;
        if (turns)
          events.push({ [isAffected ? (isLast ? 'last_affected' : 'fixed') : 'introduced']: version });
        if (turns) isAffected = !isAffected;
        if (isAffected || isLast) expected.push(version);
      }
      expect(await affectedAmong(ranged(events.sort(() => random() - 0.5)), versions)).toEqual(expected);
    }
  });
});

it.each([
  ['pkg:pypi/Zope.Interface@5.0', {}, 'PyPI/zope-interface null 5.0'],
  ['pkg:golang/stdlib@go1.21rc2', {}, 'Go/stdlib null 1.21.0-rc.2'],
  [
    'pkg:deb/debian/bsdutils@1:2.36-8?upstream=util-linux%402.36-8&distro=debian-11',
    {},
    'Debian/util-linux 11 2.36-8',
  ],
  [
    'pkg:deb/debian/zlib1g@1.2-1?epoch=1&distro=bookworm',
    { source: { name: 'zlib', version: null } },
    'Debian/zlib 12 1:1.2-1',
  ],
  ['pkg:deb/ubuntu/bash@5.1-6', { distro: 'ubuntu-22.04' }, 'Ubuntu/bash 22.04 5.1-6'],
  ['pkg:alpine/musl@1.2.2-r3?distro=alpine-3.14.8', {}, 'Alpine/musl 3.14 1.2.2-r3'],
  ['pkg:apk/alpine/musl@1.2.2-r3?distro=3.20.3', {}, 'Alpine/musl 3.20 1.2.2-r3'],
  [
    'pkg:rpm/rhel/ssl-libs@3.0-1.el9?epoch=1&upstream=ssl-3.0-1.el9.src.rpm&distro=rhel-9.4',
    {},
    'Red Hat/ssl-libs 9 1:3.0-1.el9',
  ],
  [
    'pkg:rpm/rocky/ssl-libs@3.0-1.el9?upstream=ssl-3.0-1.el9.src.rpm&distro=rocky-9.4',
    {},
    'Rocky Linux/ssl 9 3.0-1.el9',
  ],
  ['pkg:rpm/redhat/bash@4.2-1.el7?distro=centos-7', {}, 'unknown_distribution'],
  ['pkg:rpm/acl@2.3.1?distro=almalinux-9.2', {}, 'no_version'],
  ['pkg:deb/debian/bash@5.1-2', {}, 'unknown_release'],
  ['pkg:npm/a@%5E1.2.0', {}, 'no_version'],
  ['pkg:github/actions/checkout@v4', {}, 'no_version'],
  ['pkg:generic/redis@7.0.7', {}, 'unknown_type'],
])('looks up %s', (purl, more, expected) => {
  const query = packageQueryOf(component(purl, more));
  expect(query.package ? `${query.package} ${query.release} ${query.version}` : query).toBe(expected);
});

describe('findings', () => {
  const summary = (findings) =>
    findings.map(({ rule, cveIds, fixedVersion }) => `${rule} ${cveIds} ${fixedVersion}`);
  const debian = (name, version) => component(`pkg:deb/debian/${name}@${version}?distro=debian-12`);

  it('are one for advisories that are aliases through a third, with the fix that covers all', async () => {
    const records = [
      osvRecord({ id: 'PYSEC-1', aliases: ['CVE-2024-0001'], affects: [['PyPI', 'a', '1.2']] }),
      osvRecord({ id: 'GHSA-b', affects: [['PyPI', 'a', '1.10']] }),
      osvRecord({
        id: 'OSV-1',
        aliases: ['GHSA-b', 'CVE-2024-0001'],
        related: ['CVE-2024-0002'],
        affects: [['PyPI', 'a']],
      }),
    ];
    expect(summary(await findingsOf(records, component('pkg:pypi/a@1.0')))).toEqual([
      'GHSA-b CVE-2024-0001 1.10',
    ]);
  });

  it.each(['related', 'upstream'])(
    "are one for each CVE that a distribution's advisory gives as %s, unless its own record clears it",
    async (field) => {
      const records = [
        osvRecord({
          id: 'DSA-1',
          [field]: ['CVE-2024-0001', 'CVE-2024-0002', 'CVE-2024-0003'],
          affects: [['Debian:12', 'a', '2-1']],
        }),
        osvRecord({ id: 'DEBIAN-CVE-2024-0001', affects: [['Debian:12', 'a', '1-5']] }),
        osvRecord({
          id: 'CVE-2024-0003',
          affects: [
            ['Debian:12', 'a', '0.5-1'],
            ['Debian:11', 'a'],
          ],
        }),
      ];
      expect(summary(await findingsOf(records, debian('a', '1-1')))).toEqual([
        'CVE-2024-0001 CVE-2024-0001 1-5',
        'CVE-2024-0002 CVE-2024-0002 2-1',
      ]);
    },
  );

  it("leave a language package that the distribution installed to the distribution's advisories", async () => {
    const records = [
      osvRecord({ id: 'GHSA-j', affects: [['PyPI', 'jinja2']] }),
      osvRecord({ id: 'CVE-2024-0001', affects: [['Debian:12', 'other']] }),
    ];
    const at = (path) => component('pkg:pypi/Jinja2@3.1.2', { path });
    const system = debian('python3-jinja2', '3.1.2-1');
    expect(await findingsOf(records, system, at('usr/lib/python3/dist-packages/x'))).toEqual([]);
    expect(await findingsOf(records, system, at('usr/local/lib/python3.11/x'))).toHaveLength(1);
    expect(
      await findingsOf(records, debian('python3-jinja2', '2.11-1'), at('usr/lib/python3/x')),
    ).toHaveLength(1);
    expect(await findingsOf(records.slice(0, 1), system, at('usr/lib/python3/x'))).toHaveLength(1);
  });

  it('may close for an RPM that is also listed without its release', async () => {
    const records = [osvRecord({ id: 'ALSA-1', affects: [['AlmaLinux:9', 'acl', '2.3.1-3.el9']] })];
    const rpms = ['acl@2.3.1-3.el9', 'acl@2.3.1', 'bash@5.1'].map((one) =>
      component(`pkg:rpm/${one}?distro=almalinux-9.2`),
    );
    expect(findingsOfList(await matchesOf(records, ...rpms), []).extent.unchecked).toEqual(['bash']);
  });

  it('stay open for a package of unknown source whose name was a source only in another release', async () => {
    const records = [
      osvRecord({
        id: 'CVE-2024-0001',
        affects: [
          ['Debian:8', 'gnupg'],
          ['Debian:12', 'curl', '1-1'],
        ],
      }),
    ];
    const listed = ['gnupg', 'curl'].map((name) => ({ ...debian(name, '2-1'), isSourceUnknown: true }));
    expect(findingsOfList(await matchesOf(records, ...listed), []).extent.unchecked).toEqual(['gnupg']);
  });

  it('keep to a bound that the advisory states beside an endless range', async () => {
    const record = ranged([{ introduced: '0' }], {
      database_specific: { last_known_affected_version_range: '< 2.0.0' },
    });
    const [below, above] = await matchesOf(
      [record],
      component('pkg:npm/a@1.0.0'),
      component('pkg:npm/a@2.0.0'),
    );
    expect(summary(below.findings)).toEqual(['GHSA-a  2.0.0']);
    expect(above).toMatchObject({ advisoryIds: ['GHSA-a'], findings: [] });
  });
});

it.each([
  ["one ecosystem's export", [['Maven'], ['Maven', 'npm']], 'all.zip', ['Maven']],
  ['a mixed file', [['Maven'], ['npm'], ['Go', 'npm']], 'all.zip', ['Maven', 'npm']],
  ['an export whose records all name two', [['Chainguard', 'Wolfi']], 'Wolfi,all.zip', ['Wolfi']],
])('takes as loaded only what %s is about', (_name, named, filename, expected) => {
  expect(exportedEcosystems(named, filename)).toEqual(expected);
});
