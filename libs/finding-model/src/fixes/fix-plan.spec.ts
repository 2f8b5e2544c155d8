import type { FormatId, ScannerFinding } from '@trisage/scanner-parsers';
import { compareVersions } from '@trisage/versions';
import fc from 'fast-check';
import { newAsset } from '../assets/asset';
import { detailsOfObservation } from '../findings/details';
import { evaluateFinding } from '../findings/evaluate-finding';
import type { Finding } from '../findings/finding';
import type { KnownFix } from './catalog-fix';
import { findingFixOf } from './finding-fix';
import { fixBasisOf } from './fix-basis';
import type { Fixable } from './fix-requirement';
import { fixableOf, planFixes } from './fix-plan';
import { type FixView, fixViewOf } from './fix-view';

type Item = Partial<ScannerFinding> & { asset?: number; os?: string; image?: true; scanner?: FormatId };

const NOW = '2026-01-01T00:00:00.000Z';

function findingOf(item: Item, id: number, known: Record<string, KnownFix> = {}): Finding {
  const {
    asset: assetId = 1,
    os = null,
    image,
    scanner = 'nessus',
    title = 'A flaw',
    location = '',
    ...given
  } = item;
  const flaw = {
    digest: '',
    rule: given.rule ?? title,
    kind: 'vulnerability' as const,
    title,
    cveIds: given.cveIds ?? [],
    aliases: [],
    cweIds: [],
    severity: given.severity ?? 'medium',
    cvssScore: null,
    cvssVector: null,
    solution: given.solution ?? null,
  };
  const bare = { package: null, installedVersion: null, fixedVersion: null, firstSeenAt: null };
  const details = detailsOfObservation({
    id,
    digest: '',
    location,
    needsCredentials: null,
    ...bare,
    ...given,
    flaw,
  });
  const history = {
    location,
    trails: [],
    periods: [{ from: NOW, to: null, endedAs: null }],
    clockStart: NOW,
  };
  const names = { name: `asset-${assetId}`, aliases: [], addresses: [] };
  return evaluateFinding(
    {
      id,
      history,
      details: { ...details, scanners: [scanner] },
      clocks: [],
      handling: { assignedTo: null, ticket: null, decision: null },
    },
    { ...newAsset(assetId, image ? 'image' : 'host', names), os },
    {
      intel: { asOf: '2026-01-01', signals: new Map() },
      now: NOW,
      exceptions: [],
      knownFixes: new Map(Object.entries(known)),
    },
  );
}

function planOf(items: Item[], known?: Record<string, KnownFix>): FixView[] {
  const findings = items.map((item, id) => findingOf(item, id, known));
  const { fixes, totalRisk } = planFixes(findings.map(fixableOf));
  return fixes.flatMap(
    (fix) =>
      fixViewOf(
        fix,
        findings.filter(({ id }) => fix.findingIds.includes(id)),
        totalRisk,
        () => null,
      ) ?? [],
  );
}

/** Each action, with the places in `items` of the findings that it closes. */
function rowsOf(items: Item[]): Record<string, number[]> {
  return Object.fromEntries(planOf(items).map(({ action, findingIds }) => [action, findingIds]));
}

function rollup(kb: string, month: string, build: number): Item {
  return {
    title: `KB${kb}: Windows Server 2022 Security Update (${month})`,
    solution: `Apply Security Update ${kb}`,
    fixedVersion: `10.0.20348.${build}`,
    fixFacts: { isRollup: true, kbs: [kb] },
  };
}

function dotNet(kb: string, month: string): Item {
  return {
    title: `Security Updates for Microsoft .NET Framework (${month})`,
    fixFacts: { isRollup: true, kbs: [kb] },
  };
}

function packaged(
  purl: string,
  installedVersion: string,
  fixedVersion: string | null,
  more: Item = {},
): Item {
  const name = purl
    .split('/')
    .slice(purl.startsWith('maven') ? 1 : -1)
    .join(':');
  const item = { package: { name, purl: `pkg:${purl}`, path: null }, installedVersion, fixedVersion };
  return { location: name, image: true, ...item, ...more };
}

describe('Microsoft updates', () => {
  it('installs the newest of a chain, though its KB number is not the highest', () => {
    expect(rowsOf([rollup('7000900', 'March 2024', 900), rollup('7000100', 'April 2024', 1000)])).toEqual({
      'Install KB7000100, the Windows cumulative update of April 2024': [0, 1],
    });
  });

  it('takes in .NET only where it shares the KB', () => {
    const onSecond = (item: Item): Item => ({ ...item, asset: 2 });
    const windows = rollup('7000100', 'April 2024', 1000);
    expect(
      rowsOf([
        windows,
        dotNet('7000050', 'March 2024'),
        dotNet('7000100', 'April 2024'),
        onSecond(windows),
        onSecond(dotNet('7000222', 'April 2024')),
      ]),
    ).toEqual({
      'Install KB7000100, the Windows cumulative update of April 2024': [0, 1, 2, 3],
      'Install the Microsoft .NET Framework updates up to April 2024 (KB7000222)': [4],
    });
  });

  it('leaves out what needs a registry value, what names no old file, and what is no rollup', () => {
    const unproven = { fixedVersion: null, fixFacts: undefined };
    expect(
      rowsOf([
        rollup('7000100', 'April 2024', 1000),
        { ...rollup('7000010', 'June 2023', 0), ...unproven, fixFacts: { needsRegistryValue: true } },
        { ...rollup('7000020', 'July 2023', 0), ...unproven },
        {
          title: 'Security Updates for Windows Server 2022 (May 2023)',
          fixedVersion: '10.0.20348.5',
          fixFacts: { kbs: ['7000005'] },
          solution: 'Microsoft has released updates.',
        },
      ]),
    ).toEqual({
      'Install KB7000100, the Windows cumulative update of April 2024': [0],
      'Set the registry values for KB7000010': [1],
      'Install KB7000020, the Windows cumulative update of July 2023': [2],
      'Install KB7000005: Security Updates for Windows Server 2022 (May 2023)': [3],
    });
  });

  it('goes by the titles where an export has no output', () => {
    const titles = [
      'Microsoft Windows Security Update for December 2023',
      'Microsoft Windows Security Update for January 2024',
      'Security Updates for Microsoft Excel Products (May 2023)',
      'MS16-001: Security Update for Microsoft Office (3000001)',
      'Security Updates for Microsoft SharePoint Server 2019 (May 2023)',
      'MS14-001: Vulnerability in Kernel-Mode Driver Could Allow Elevation of Privilege (2000001)',
      'MS14-002: Vulnerability in Schannel Could Allow Spoofing (2000002)',
      'MS14-003: Vulnerability in SMB Could Allow Code Execution (uncredentialed check)',
    ];
    expect(
      rowsOf(titles.map((title) => ({ title, solution: 'Microsoft has released a set of patches.' }))),
    ).toEqual({
      'Install the Windows cumulative update of January 2024': [0, 1],
      'Install the Microsoft Office updates up to May 2023': [2, 3],
      'Install the Microsoft SharePoint updates up to May 2023': [4],
      'Install the missing Windows security updates': [5, 6],
      'Install MS14-003: Vulnerability in SMB Could Allow Code Execution': [7],
    });
  });
});

describe('products', () => {
  it.each([
    ['Upgrade to Apache Tomcat version 8.5.78 or later.', 'A flaw', 'Apache Tomcat to 8.5.78'],
    ['Upgrade to PHP version 5.3.12 / 5.4.2 or later.', 'A flaw', 'PHP to 5.3.12'],
    ['Update PHP to version 5.3.4 or later.', 'A flaw', 'PHP to 5.3.4'],
    ['Update to version 6.9.0 or later.', 'Gate < 6.9.0 XSS Vulnerability', 'Gate to 6.9.0'],
    [
      'Update to version 117 or later, see below.',
      'Mozilla Firefox Security Update',
      'Mozilla Firefox to 117',
    ],
    ['Gate version 5.4.0 and 5.3.9 have been released.', 'Gate memory leak (CVE-2020-0001)', 'Gate to 5.3.9'],
    [
      'Customers are advised to upgrade.',
      'Google Chrome Prior to 90.0.1 Multiple Flaws',
      'Google Chrome to 90.0.1',
    ],
    ['Updates are available.', 'Gate Multiple Vulnerabilities', 'Gate to its latest release'],
    ['Upgrade to Gate 4.0 or later.', 'A flaw', 'Gate to its latest release'],
  ])('reads "%s"', (solution, title, goal) => {
    expect(rowsOf([{ solution, title, installedVersion: '5.3.1', cveIds: ['CVE-2020-0001'] }])).toEqual({
      [`Upgrade ${goal}`]: [0],
    });
  });

  it('upgrades each installation once, to a supported version if it must', () => {
    const upgrade = (name: string, version: string, location: string): Item => ({
      title: `${name} < ${version}`,
      solution: `Upgrade to ${name} version ${version} or later.`,
      location,
    });
    expect(
      rowsOf([
        upgrade('Apache', '2.2.9', '80/tcp'),
        upgrade('Apache HTTP Server', '2.2.22', '80/tcp'),
        {
          title: 'Apache Unsupported Version Detection',
          location: '80/tcp',
          detection: { category: 'end_of_life' },
        },
        upgrade('Apache Tomcat', '8.5.9', '8080/tcp'),
        upgrade('Apache Tomcat', '9.0.9', '8081/tcp'),
      ]),
    ).toEqual({
      'Upgrade Apache to a supported version (at least 2.2.22)': [0, 1, 2],
      'Upgrade Apache Tomcat to 8.5.9': [3],
      'Upgrade Apache Tomcat to 9.0.9': [4],
    });
  });

  it.each([
    [
      'MS17-001: Security Update for Windows SMB (uncredentialed check)',
      'Microsoft has released a set of patches.',
      /^Install MS17-001/,
    ],
    [
      "SSL/TLS: Key Handling 'EXPORT' Issue (FREAK)",
      'Remove the ciphers. If you run OpenSSL, update to version 1.0.1k or later.',
      /^Disable the old TLS/,
    ],
    ['Gate Fileinfo Component Crash - Aug16', 'Update to version 5.6.0 or later.', /^Upgrade Gate to/],
  ])('takes no other words of "%s" for a product', (title, solution, action) => {
    expect(planOf([{ title, solution, cveIds: ['CVE-2020-0001'] }])[0]?.action).toMatch(action);
  });

  it('offers no upgrade where the scanner says that there is none', () => {
    const item: Item = {
      title: 'Gate 2.0 Flaw',
      cveIds: ['CVE-2020-0001'],
      fixFacts: { hasNoKnownFix: true },
    };
    expect(rowsOf([{ ...item, detection: { category: 'code_execution' } }])).toEqual({
      'Remove or isolate Gate, for which no fix is known': [0],
    });
  });

  it('keeps add-ons apart from their product', () => {
    const titles = [
      'WordPress Multiple Flaws',
      'WordPress Forms Plugin SQL Injection',
      'WordPress Shop Plugin XSS',
    ];
    expect(
      planOf(
        titles.map((title) => ({ title, solution: 'Updates are available.', cveIds: ['CVE-2020-0001'] })),
      ),
    ).toHaveLength(3);
  });
});

describe('distributions and images', () => {
  it("makes one action of a host's advisories, whoever words them", () => {
    const [fix, ...others] = planOf([
      {
        title: 'RHEL 8 : glibc (RHSA-2024:0001)',
        solution: 'Update the affected packages.',
        severity: 'high',
      },
      { title: 'Red Hat Update for curl (RHSA-2024:0002)', solution: 'Upgrade to the latest packages.' },
    ]);
    expect(others).toEqual([]);
    expect(fix).toMatchObject({
      action: 'Install the pending Red Hat security updates',
      parts: [{ name: 'glibc' }, { name: 'curl' }],
    });
  });

  it('rebuilds each image once, and lists the binaries of one source together', () => {
    const items = [
      packaged('deb/debian/libgate1', '1.0-1', '1.0-2', { title: 'One', severity: 'high' }),
      packaged('deb/debian/gate', '1.0-1', '1.0-2', { title: 'One' }),
      packaged('deb/debian/tar', '2.0-1', '2.0-3'),
      packaged('deb/debian/bash', '5.0-1', null),
      packaged('npm/gate', '1.0.0', '1.0.1'),
      packaged('deb/debian/tar', '2.0-1', '2.0-3', { asset: 2 }),
    ];
    expect(rowsOf(items)).toEqual({
      'Rebuild asset-1 with updated system packages': [0, 1, 2],
      'Upgrade gate to 1.0.1': [4],
      'Upgrade tar to 2.0-3 and rebuild asset-2': [5],
    });
    expect(planOf(items)[0]?.parts).toEqual([
      { name: 'gate, libgate1', fixedVersion: '1.0-2', findings: 2 },
      { name: 'tar', fixedVersion: '2.0-3', findings: 1 },
    ]);
  });

  it('leaves a base image that has reached its end of life', () => {
    const ended = { fixFacts: { endedRelease: 'debian 9' } };
    expect(
      rowsOf([
        packaged('deb/debian/tar', '2.0-1', '2.0-3', ended),
        packaged('deb/debian/bash', '5.0-1', null, ended),
      ]),
    ).toEqual({
      'Move asset-1 from debian 9 to a supported base image': [0, 1],
    });
  });
});

describe('settings', () => {
  const at = (title: string, port: number, os?: string): Item => ({
    title,
    location: `${port}/tcp`,
    os,
    solution: 'Reconfigure it.',
  });

  it("has one row each for a service's TLS, its certificate and its SSH", () => {
    expect(
      rowsOf([
        at('TLS Version 1.0 Enabled', 443),
        at('SSL/TLS: Weak Cipher Suites', 443),
        at('SSL Certificate Has Expired', 443),
        at('Self-Signed TLS Certificate', 443),
        at('SSH Weak Ciphers', 22),
        at('Weak MAC Algorithms (SSH)', 22),
        at('TLS Version 1.0 Enabled', 25),
        { ...at('OpenSSL TLS 1.2 Heap Overflow', 443), solution: 'Upgrade to OpenSSL 1.0.1g or later.' },
      ]),
    ).toEqual({
      'Disable the old TLS versions and weak ciphers on port 443': [0, 1],
      'Replace the TLS certificate on port 443': [2, 3],
      'Harden the SSH algorithms on port 22': [4, 5],
      'Disable the old TLS versions and weak ciphers on port 25': [6],
      'Upgrade OpenSSL to 1.0.1g': [7],
    });
  });

  it("sets Windows's own services with one policy", () => {
    expect(
      rowsOf([3389, 636, 8443].map((port) => at('TLS Version 1.0 Enabled', port, 'Windows Server 2019'))),
    ).toEqual({
      'Disable the old TLS versions and weak ciphers in Windows (Schannel)': [0, 1],
      'Disable the old TLS versions and weak ciphers on port 8443': [2],
    });
  });

  it.each([
    ['Set the Content-Security-Policy header.', 1],
    ['Disable this service if you do not use it.', 2],
    ['Apply the security update from the vendor.', 2],
  ])('makes of "%s", said by two checks on two ports, %i rows', (solution, rows) => {
    expect(
      planOf([
        { ...at('One', 23), solution },
        { ...at('Two', 80), solution },
      ]),
    ).toHaveLength(rows);
  });
});

describe('findings with no solution', () => {
  it.each([
    ['compromise', 'Bind Shell', 'Investigate a possible compromise on port 99: Bind Shell'],
    [
      'end_of_life',
      'Unsupported Operating System',
      'Replace the unsupported operating system with a supported release',
    ],
    ['credentials', 'Gate Default Login', 'Set strong credentials for Gate on port 99'],
    ['injection', 'Blind SQL Injection', 'Fix Blind SQL Injection'],
    ['hygiene', 'Server Banner', null],
  ] as const)('gives %s its action', (category, title, fix) => {
    const item = { title, location: '99/tcp', detection: { category } };
    expect(Object.keys(rowsOf([item]))).toEqual(fix ? [fix] : []);
    expect(findingFixOf(findingOf(item, 0))).toMatchObject({ fix, fixAvailable: fix !== null });
  });

  const known = { 'CVE-2020-0001': { product: 'Apache Gate2', versions: ['2.3.1', '2.15.0', '2.12.2'] } };
  const cve = { cveIds: ['CVE-2020-0001'] };

  it('takes the version from the catalog, and says so', () => {
    expect(planOf([packaged('maven/org.apache/gate-core', '2.13.2', null, cve)], known)).toMatchObject([
      {
        fixedVersion: '2.15.0',
        fixSource: 'catalog',
        worstCve: 'CVE-2020-0001',
        detail: expect.stringContaining('record of CVE-2020-0001') as string,
      },
    ]);
  });

  it.each([
    ['another product', packaged('maven/com.shop/shop-core', '2.13.2', null, cve)],
    ["a distribution's package", packaged('deb/debian/gate', '2.13.2-1', null, cve)],
    ['a newer installation', packaged('maven/org.apache/gate-core', '2.16.0', null, cve)],
  ])('offers nothing from the catalog for %s', (_name, item) => {
    expect(planOf([item], known)).toEqual([]);
  });
});

describe('fixed versions', () => {
  it.each([
    ['npm/gate', '3.1.0', '2.9.4', null],
    ['gem/gate', '6.1.4', '~> 5.2.8, ~> 6.1.7, >= 6.1.7.1, >= 7.0.4.1', '6.1.7.1'],
    ['pypi/gate', '2.0rc1', '1.9, 2.0', '2.0'],
  ])('of %s %s, stated as "%s"', (purl, installed, stated, fix) => {
    const item = packaged(purl, installed, stated, { solution: `Upgrade gate to ${stated}.` });
    expect(findingFixOf(findingOf(item, 0))).toMatchObject({ fixedVersion: fix, fix });
  });
});

describe('actions', () => {
  it.each([
    ['Please disable anonymous FTP if it is not needed. Check the files.', 'Disable anonymous FTP'],
    ['Remove the affected file(s).', 'Remove the affected file(s): Open FTP'],
    ['There are many ways to go about this, of which the first is best.', 'Fix Open FTP'],
  ])('shortens "%s", and keeps it as the detail', (solution, action) => {
    expect(planOf([{ title: 'Open FTP', solution }])).toMatchObject([{ action, detail: solution }]);
  });

  it('is one short line whatever the scanner wrote', () => {
    const word = fc.constantFrom(
      'Upgrade',
      'to',
      'SSL',
      'KB1234567:',
      '(May 2020)',
      '<',
      '1.2',
      'Windows',
      '\n',
      'x'.repeat(90),
    );
    const text = fc
      .array(fc.oneof(word, fc.string()), { minLength: 1, maxLength: 12 })
      .map((words) => words.join(' '));
    fc.assert(
      fc.property(text, text, (title, solution) => {
        const [fix] = planOf([{ title: `A${title.replace(/\s+/g, ' ')}`, solution: `A${solution}` }]);
        expect(fix?.action).toMatch(/^[A-Z].{3,139}$/);
      }),
      { seed: 7 },
    );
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
          expect(
            own.map(({ version }) => compareVersions(version ?? '', fixVersion ?? '', 'generic') >= 0),
          ).toEqual(fixKey ? [true] : []);
        }
        expect(planFixes(findings.toReversed()).fixes.map(({ key }) => key)).toEqual(
          fixes.map(({ key }) => key),
        );
      }),
      { seed: 7 },
    );
  });
});

describe('products that titles and solutions name loosely', () => {
  const cveIds = ['CVE-2020-0001'];
  const patched = (title: string, location = ''): Item => ({
    title,
    location,
    cveIds,
    solution: 'Apply the appropriate patch.',
  });

  it('upgrades a hypervisor once, and takes no advisory for a product', () => {
    expect(
      rowsOf([
        { title: 'VMware ESX / ESXi Unsupported Version Detection', detection: { category: 'end_of_life' } },
        patched('ESXi 6.7 Multiple Vulnerabilities', '443/tcp'),
        patched('ACSA-2020-0001 : VMware ESXi and other products have updates'),
      ]),
    ).toEqual({ 'Upgrade VMware ESX / ESXi to a supported version': [0, 1, 2] });
  });

  it("upgrades a device's system once, whichever feature has the flaw", () => {
    expect(
      rowsOf([
        patched('Cisco IOS DHCP Multiple Vulnerabilities'),
        patched('Cisco IOS XE Software Web UI DoS'),
      ]),
    ).toEqual({ 'Upgrade Cisco IOS to its latest release': [0, 1] });
  });

  it('takes no part of Windows for a product with releases', () => {
    const zerologon = {
      title: 'Netlogon privilege escalation (Zerologon)',
      solution: 'Install the Windows security update of August 2020 or later.',
      cveIds: ['CVE-2020-1472'],
    };
    expect(rowsOf([zerologon])).toEqual({
      'Install the Windows security update of August 2020 or later': [0],
    });
  });

  it('offers no version whose patch level it would have to leave out', () => {
    const [fix] = planOf([{ title: 'Acme 6.7 RCE', solution: 'Upgrade to Acme 6.7 U3o or later.' }]);
    expect(fix).toMatchObject({ action: 'Upgrade Acme to its latest release', fixedVersion: null });
  });

  it('turns a service off once, though one of its findings is a missing password', () => {
    const solution = 'Disable the rlogin service and use SSH.';
    expect(
      rowsOf([
        { title: 'rlogin Without Password', solution, detection: { category: 'credentials' } },
        { title: 'rlogin Is Running', solution },
      ]),
    ).toEqual({ 'Disable the rlogin service and use SSH': [0, 1] });
  });

  it.each<[Item, string]>([
    [{ title: 'X-Acme Header Not Set', solution: 'Browsers support it.' }, 'Set the X-Acme header'],
    [{ title: 'Prevent running as root', severity: 'high' }, 'Prevent running as root'],
    [
      { title: 'Acme Unauthenticated Access', detection: { category: 'credentials' } },
      'Require authentication: Acme Unauthenticated Access',
    ],
    [
      {
        title: 'EOL/Obsolete Operating System: Acme Linux 6 Detected',
        detection: { category: 'end_of_life' },
      },
      'Replace the unsupported Acme Linux 6',
    ],
    [
      { title: 'Wildcard roles', solution: 'Create a role which has no wildcard.' },
      'Create a role which has no wildcard',
    ],
    [{ title: 'Weak Widget (remote check)', severity: 'high' }, 'Fix Weak Widget'],
    [
      { title: 'This call can overflow.', severity: 'high', scanner: 'sarif' },
      'Change the code: This call can overflow',
    ],
    [
      { title: 'Seccomp is off', severity: 'high', scanner: 'trivy', detection: { method: 'source' } },
      'Correct the configuration: Seccomp is off',
    ],
    [packaged('golang/stdlib', '1.20.1', '1.22.7'), 'Rebuild with Go 1.22.7'],
  ])('words the action for %j', (item, action) => {
    expect(Object.keys(rowsOf([item]))).toEqual([action]);
  });
});

it('takes a workload for an image, though its cluster has no name', () => {
  const { details } = findingOf({}, 1);
  const platformOf = (name: string): unknown =>
    fixBasisOf(details, newAsset(1, 'project', { name, aliases: [], addresses: [] }), undefined).fixBasis
      ?.platform;
  expect(platformOf('shop/Deployment/cart')).toBe('image');
  expect(platformOf('shop/cart')).toBeUndefined();
});
