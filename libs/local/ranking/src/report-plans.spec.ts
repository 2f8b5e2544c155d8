import { Readable } from 'node:stream';
import { rank } from './rank';
import { readRankInput } from './rank-input';
import { NO_INTEL } from './rank-intel';

async function actionsFor(report: string | object): Promise<string[]> {
  const text = typeof report === 'string' ? report : JSON.stringify(report);
  const input = await readRankInput('report', Readable.from([Buffer.from(text)]));
  const ranking = await rank([input], NO_INTEL, { now: new Date('2030-01-01'), context: {} });
  return ranking
    .fixPlan()
    .fixes.map(({ action }) => action)
    .sort();
}

function vulnerability(PkgName: string): object {
  return {
    VulnerabilityID: 'CVE-2020-0001',
    PkgName,
    InstalledVersion: '1.0',
    FixedVersion: '1.1',
    Severity: 'HIGH',
  };
}

it("moves off a base image that Trivy calls ended, and upgrades the image's libraries apart", async () => {
  const Results = [
    { Target: 'shop:1 (debian 9.1)', Type: 'debian', Vulnerabilities: ['tar', 'bash'].map(vulnerability) },
    { Target: 'Node.js', Type: 'node-pkg', Vulnerabilities: [vulnerability('gate')] },
  ];
  const Metadata = { OS: { Family: 'debian', Name: '9.1', EOSL: true } };
  expect(
    await actionsFor({
      SchemaVersion: 2,
      ArtifactName: 'shop:1',
      ArtifactType: 'container_image',
      Metadata,
      Results,
    }),
  ).toEqual(['Move shop from debian 9.1 to a supported base image', 'Upgrade gate to 1.1']);
});

it("takes Ubuntu Pro's fix for the same release, where the release has none of its own", async () => {
  const affected = (ecosystem: string, fixed: string): object => ({
    package: { name: 'gate', ecosystem },
    ranges: [{ type: 'ECOSYSTEM', events: [{ introduced: '0' }, { fixed }] }],
  });
  const reportOf = (...entries: object[]): object => ({
    results: [
      {
        source: { path: '/src/status', type: 'lockfile' },
        packages: [
          {
            package: { name: 'gate', version: '1.0-1', ecosystem: 'Ubuntu:20.04' },
            vulnerabilities: [{ id: 'USN-1-1', affected: entries }],
            groups: [{ ids: ['USN-1-1'], max_severity: '5' }],
          },
        ],
      },
    ],
  });
  const pro = [affected('Ubuntu:Pro:20.04:LTS', '1.0-2+esm1'), affected('Ubuntu:Pro:22.04:LTS', '2.0-1')];
  expect(await actionsFor(reportOf(...pro))).toEqual(['Upgrade gate to 1.0-2+esm1']);
  expect(await actionsFor(reportOf(...pro, affected('Ubuntu:20.04:LTS', '1.0-3')))).toEqual([
    'Upgrade gate to 1.0-3',
  ]);
});

it("reads an old OpenVAS's solution from its description, without the password that follows", async () => {
  const result = (oid: number, name: string, description: string): string =>
    `<result id="${oid}"><host>192.0.2.1</host><port>ftp (21/tcp)</port><nvt oid="1.3.${oid}"><name>${name}</name></nvt><threat>High</threat><description>${description}</description></result>`;
  const report = `<report id="1" extension="xml" format_id="a"><report id="1"><results>${[
    result(
      1,
      'Gate Multiple Flaws',
      'Summary:\n Old.\n\n Solution:\n Upgrade to Gate version 1.3.3 or later',
    ),
    result(2, 'Gate weak password', 'Solution:\n Change the password.\n\nLogged in with "opensesame".'),
  ].join('')}</results></report></report>`;
  expect(await actionsFor(report)).toEqual([
    'Set strong credentials for Gate on port 21',
    'Upgrade Gate to 1.3.3',
  ]);
  expect(JSON.stringify([...(await flawsOf(report))])).not.toContain('opensesame');
});

const rapid7 = (title: string, solution: string): string =>
  `<NexposeReport><nodes><node address="192.0.2.1"><tests><test id="a" status="vulnerable-exploited"/></tests></node></nodes>
   <VulnerabilityDefinitions><vulnerability id="a" title="${title}" severity="5"><solution>${solution}</solution></vulnerability></VulnerabilityDefinitions></NexposeReport>`;
const control = (Title: string): object => ({
  ProductArn: 'aws/securityhub',
  GeneratorId: Title,
  Title,
  Severity: { Label: 'HIGH' },
  Resources: [{ Id: 'i-0abc' }],
  Compliance: { Status: 'FAILED' },
});
const audited = (name: string, range: string): object => ({
  via: [{ source: range, name, range, severity: 'high' }],
  fixAvailable: { name: 'gate', version: '5.1.0' },
});

it.each([
  [
    rapid7('Guessable TCP', 'Enable the TCP signature option as documented in: RFC 2385'),
    ['Enable the TCP signature option'],
  ],
  [
    rapid7('No password for Grub', 'Set a password in its file.'),
    ['Set strong credentials: No password for Grub'],
  ],
  [
    rapid7('Home mode unsafe', 'Restrict the mode to 750 using the command: chmod'),
    ['Restrict the mode to 750'],
  ],
  [
    { Findings: ['2.5 Ensure Config is enabled', 'S3.1 Buckets should be private'].map(control) },
    ['Correct the configuration: Buckets should be private (S3.1)', 'Ensure Config is enabled (2.5)'],
  ],
  [
    {
      auditReportVersion: 2,
      vulnerabilities: { gate: audited('gate', '<4.0.0'), hinge: audited('hinge', '<=2.0.0') },
    },
    ['Upgrade gate to 5.1.0'],
  ],
  [
    {
      findings: [
        {
          component: { name: 'gate' },
          vulnerability: {
            vulnId: '1',
            title: 'Slow pattern',
            severity: 'LOW',
            recommendation: 'No direct patch is available.',
          },
        },
      ],
    },
    ['Fix Slow pattern in gate'],
  ],
  [
    {
      value: [1, 2].map((one) => ({
        deviceId: 'a',
        cveId: `CVE-2024-100${one}`,
        softwareName: 'gate',
        severity: 'Low',
        securityUpdateAvailable: true,
      })),
    },
    ['Upgrade gate to its latest release'],
  ],
  [
    {
      results: [
        {
          check_id: 'python.flask.audit.avoid_hardcoded_secret_in_the_configuration',
          path: 'a.py',
          extra: { severity: 'ERROR' },
        },
      ],
    },
    ['Revoke and remove the secret: avoid_hardcoded_secret_in_the_configuration'],
  ],
])('words the plan for report %#', async (report, actions) => {
  expect(await actionsFor(report)).toEqual(actions);
});

async function flawsOf(report: string): Promise<Iterable<object>> {
  const input = await readRankInput('report', Readable.from([Buffer.from(report)]));
  return 'report' in input ? input.report.flaws.values() : [];
}
