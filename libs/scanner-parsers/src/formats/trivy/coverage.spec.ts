import { fixtureOf, read, withKeysReversed } from '../../fixtures/json-reports';

const FLAW = { VulnerabilityID: 'CVE-2026-1000', PkgName: 'zlib', Severity: 'LOW' };
const CHECK = { ID: 'KSV001', Severity: 'HIGH', Status: 'FAIL', Message: "Container 'api' may escalate" };
const SECRET = { RuleID: 'github-pat', Severity: 'HIGH', StartLine: 3, Match: 'A=hunter2 TOKEN="*****"' };
const SYSTEM = { Target: 'shop:1 (alpine 3.19)', Class: 'os-pkgs', Type: 'alpine' };
const LIBRARY = { Target: 'go.mod', Class: 'lang-pkgs', Type: 'gomod' };
const scanOf = (Results?: object[], fields = {}): object => ({
  SchemaVersion: 2,
  ArtifactName: 'shop:1',
  ArtifactType: 'container_image',
  Results,
  ...fields,
});
const coverageOf = async (content: string | object) => [...(await read(content)).assets.values()][0];

describe('what a Trivy report states', () => {
  it.each([
    ['an empty list of results', scanOf([]), undefined],
    ['no list of results', scanOf(), []],
    ['a resource with no results', { ClusterName: 'prod', Resources: [{ Kind: 'Pod', Name: 'a' }] }, []],
    ['clean results', scanOf([SYSTEM, LIBRARY]), ['library', 'system-package']],
    [
      'libraries alone',
      scanOf([LIBRARY], { Metadata: { ImageID: 'a', OS: { Family: 'alpine' } } }),
      ['library'],
    ],
    [
      'an image with no system',
      scanOf([LIBRARY], { Metadata: { ImageID: 'a' } }),
      ['library', 'system-package'],
    ],
    ['licences alone', scanOf([{ Target: 'OS Packages', Class: 'license' }]), []],
    ['a list outside its class', scanOf([{ ...LIBRARY, Secrets: [SECRET] }]), ['library', 'secret']],
    ['an old clean system', [{ Target: 'shop:1 (debian 10)', Vulnerabilities: null }], ['system-package']],
    ['an old Dockerfile', [{ Target: 'Dockerfile', Type: 'dockerfile' }], ['misconfiguration']],
    [
      "a cluster's configuration",
      {
        ClusterName: 'prod',
        Resources: [{ Kind: 'Pod', Name: 'a', Results: [{ Target: 'Pod/a', Class: 'config' }] }],
      },
      ['misconfiguration'],
    ],
  ])('gives the classes of %s', async (_name, content, classes) => {
    expect((await coverageOf(content))?.extent?.classes).toEqual(classes);
  });

  it.each([
    [{ architecture: 'arm64', variant: 'v8' }, 'arm64'],
    [{ architecture: 'arm', variant: 'v6' }, 'arm/v6'],
    [{ architecture: '' }, undefined],
  ])('gives the architecture of %j', async (ImageConfig, architecture) => {
    expect((await coverageOf(scanOf([], { Metadata: { ImageConfig } })))?.extent?.architecture).toBe(
      architecture,
    );
  });

  it('makes a compliance report a category, also once it is clean', async () => {
    const clean = { ID: 'nsa', Title: 'NSA', RelatedResources: [], Results: [{ ID: '1.0', Results: null }] };
    expect((await coverageOf(clean))?.extent).toEqual({ category: 'compliance:nsa' });
    expect((await coverageOf(fixtureOf('trivy', 'compliance.json')))?.extent?.category).toMatch(
      /^compliance/,
    );
  });

  it.each([
    ['/agent/_work/1/s', 'https://ci:hunter2@git.example.com/shop.git', '', '/agent/_work/1/s'],
    ['/agent/_work/2/s/api', 'ssh://git@git.example.com:2222/shop.git', '/api', '/agent/_work/2/s/api'],
    ['.', 'git@git.example.com:shop.git', '', 'git@git.example.com:shop'],
    ['.', 'https://git.example.com/shop', '', undefined],
    ['./services/api/', 'https://git.example.com/shop', '/services/api', 'services/api'],
    ['/builds/shop/shop/web', 'https://git.example.com/shop', '/web', '/builds/shop/shop/web'],
    ['/tmp/build-7', 'https://git.example.com/shop', '', '/tmp/build-7'],
    ['https://git.example.com/shop.git', 'https://git.example.com/shop.git', '', undefined],
  ])('names %s after its repository %s', async (ArtifactName, RepoURL, folder, formerName) => {
    const coverage = await coverageOf(
      scanOf([], { ArtifactName, ArtifactType: 'repository', Metadata: { RepoURL } }),
    );
    expect([coverage?.asset.name, coverage?.asset.formerName]).toEqual([
      `https://git.example.com/shop${folder}`,
      formerName,
    ]);
  });

  it('keeps what was suppressed, where it would be if open', async () => {
    const ExperimentalModifiedFindings = [
      {
        Type: 'vulnerability',
        Status: 'not_affected',
        Statement: 'vulnerable_code_not_present',
        Source: 'OpenVEX',
        Finding: FLAW,
      },
      {
        Type: 'misconfiguration',
        Status: 'ignored',
        Statement: 'Needed\nfor now',
        Source: '.trivyignore',
        Finding: CHECK,
      },
      { Type: 'secret', Status: 'ignored', Statement: 'hunter2 is a dummy', Finding: SECRET },
      { Type: 'license', Status: 'ignored', Finding: { Name: 'GPL-3.0' } },
    ];
    const text = JSON.stringify(scanOf([{ ...LIBRARY, ExperimentalModifiedFindings }]));
    const open = await read(
      scanOf([{ ...LIBRARY, Vulnerabilities: [FLAW], Misconfigurations: [CHECK], Secrets: [SECRET] }]),
    );
    for (const report of [await read(text), await read(withKeysReversed(text))]) {
      expect(report).toMatchObject({ findings: [], suppressed: open.findings });
      expect(report.suppressed?.map(({ suppression }) => suppression)).toEqual([
        {
          state: 'dismissed',
          statement: 'not affected (OpenVEX): vulnerable_code_not_present',
          justification: 'vulnerable_code_not_present',
        },
        { state: 'accepted', statement: 'ignored (.trivyignore): Needed for now' },
        { state: 'accepted', statement: 'ignored' },
      ]);
      expect(report.warnings).toEqual([expect.stringMatching(/^Licence findings left out: 1 /)]);
    }
  });

  it("takes an entry's own status, and leaves open what will not be fixed", async () => {
    const Vulnerabilities = ['not_affected', 'will_not_fix'].map((Status) => ({ ...FLAW, Status }));
    const Misconfigurations = ['EXCEPTION', 'PASS'].map((Status) => ({ ...CHECK, Status }));
    expect(await read(scanOf([{ ...LIBRARY, Vulnerabilities, Misconfigurations }]))).toMatchObject({
      findings: [{ detection: { fixState: 'will_not_fix' } }],
      suppressed: [{ suppression: { state: 'dismissed' } }, { suppression: { state: 'accepted' } }],
    });
  });

  it('tells secrets apart by their name, and checks by their message', async () => {
    const Secrets = [
      SECRET,
      { ...SECRET, StartLine: 9, Match: 'A=other TOKEN="***"' },
      { ...SECRET, Match: 'KEY=***' },
    ];
    const Misconfigurations = [CHECK, { ...CHECK, Message: "Container 'web' may escalate" }];
    const { findings } = await read(scanOf([{ ...LIBRARY, Secrets, Misconfigurations }]));
    const [first, moved, other, api, web] = findings.map(({ hit }) => hit);
    expect(moved).toEqual({ ...first, line: 9 });
    expect(other?.snippet).not.toBe(first?.snippet);
    expect(web?.shape).not.toBe(api?.shape);
  });

  it.each([
    [{ Severity: 'UNKNOWN' }, 'info', true],
    [{ Severity: undefined }, 'info', true],
    [{ Severity: 'Important' }, 'high', undefined],
    [
      { Severity: '', CVSS: { nvd: { V3Vector: 'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H' } } },
      'critical',
      undefined,
    ],
  ])('rates %j', async (fields, severity, unrated) => {
    const [finding] = (await read(scanOf([{ ...LIBRARY, Vulnerabilities: [{ ...FLAW, ...fields }] }])))
      .findings;
    expect([finding?.severity, finding?.detection?.unrated]).toEqual([severity, unrated]);
  });
});
