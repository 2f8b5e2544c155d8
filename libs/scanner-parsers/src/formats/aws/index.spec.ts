import { coverageOf, read } from '../../fixtures/json-reports';
import { SHORTFALLS } from '../../common/shortfalls';

const instance = 'arn:aws:ec2:eu-west-1:111122223333:instance/i-0abc';
const inspected = {
  findingArn: 'arn:1',
  status: 'ACTIVE',
  severity: 'HIGH',
  title: 'CVE-2024-1000 - curl',
  resources: [
    { id: instance, details: { awsEc2Instance: { platform: 'DEBIAN_12', ipV4Addresses: ['10.0.0.5'] } } },
  ],
  packageVulnerabilityDetails: {
    vulnerabilityId: 'CVE-2024-1000',
    source: 'DEBIAN_CVE',
    vendorSeverity: 'unimportant',
    vulnerablePackages: [
      {
        name: 'curl',
        epoch: 0,
        version: '7.88',
        release: '1',
        packageManager: 'OS',
        fixedInVersion: '0:7.88-2',
      },
    ],
  },
};
const control = {
  ProductArn: 'arn:aws:securityhub:eu-west-1::product/aws/securityhub',
  GeneratorId: 'security-control/EC2.8',
  Title: 'Use IMDSv2',
  Severity: { Label: 'MEDIUM' },
  Resources: [{ Id: instance }],
  Compliance: { Status: 'FAILED' },
};

it("reads Inspector's packages, code and suppressions", async () => {
  const code = {
    ...inspected,
    packageVulnerabilityDetails: undefined,
    codeVulnerabilityDetails: {
      detectorId: 'python/sqli@v1.0',
      filePath: { filePath: 'app.py', startLine: 3 },
    },
  };
  const report = await read({ findings: [inspected, code, { ...inspected, status: 'SUPPRESSED' }] });
  expect(report.findings).toMatchObject([
    { installedVersion: '7.88-1', fixedVersion: '7.88-2', detection: { distroRating: 'negligible' } },
    { rule: 'python/sqli', location: 'app.py' },
  ]);
  expect(report.suppressed).toHaveLength(1);
  expect(coverageOf(report)).toMatchObject([
    { asset: { kind: 'host', name: 'i-0abc', addresses: ['10.0.0.5'] } },
  ]);
});

it("reads Inspector's event of an open port", async () => {
  const detail = {
    findingArn: 'arn:2',
    title: 'Port 22 is reachable from an Internet Gateway',
    severity: 'MEDIUM',
    firstObservedAt: 'Thu Sep 05 13:06:56.334 UTC 2024',
    resources: [{ id: 'i-0abc' }],
    remediation: { recommendation: { text: 'Restrict the security group.' } },
    networkReachabilityDetails: { openPortRange: { begin: 22, end: 22 }, protocol: 'TCP' },
  };
  expect((await read({ detail })).findings).toMatchObject([
    {
      kind: 'misconfiguration',
      location: '22/tcp',
      severity: 'medium',
      solution: 'Restrict the security group.',
      firstSeenAt: expect.stringMatching(/^2024-09-05T13:06:56/),
    },
  ]);
});

it.each([
  [{ Title: 'EC2.8 Instances should use IMDSv2.' }, [{ title: 'Instances should use IMDSv2 (EC2.8)' }]],
  [
    { Title: 'CVE-2024-1000 - curl, libcurl and 2 more', Compliance: undefined, Vulnerabilities: [] },
    ['curl', 'libcurl'].map((location) => ({ location, cveIds: ['CVE-2024-1000'] })),
  ],
])("reads Security Hub's title in %j", async (fields, findings) => {
  expect((await read({ Findings: [{ ...control, ...fields }] })).findings).toMatchObject(findings);
});

it.each([
  [{}, 1, 0],
  [{ RecordState: 'ARCHIVED' }, 0, 0],
  [{ Workflow: { Status: 'RESOLVED' } }, 0, 1],
  [{ Workflow: { Status: 'RESOLVED' }, Compliance: undefined }, 0, 0],
  [{ Compliance: { Status: 'PASSED' } }, 0, 0],
  [{ Workflow: { Status: 'SUPPRESSED' } }, 0, 1],
])('reads a control with %j', async (fields, open, suppressed) => {
  const report = await read({ Findings: [{ ...control, ...fields }] });
  expect([report.findings.length, report.suppressed?.length ?? 0]).toEqual([open, suppressed]);
  expect(coverageOf(report)[0].extent.category).toBe('securityhub');
});

it.each([
  ['a page', { findings: [inspected], nextToken: 'x' }, [SHORTFALLS.page]],
  ['an event', { detail: { findings: [control] } }, [SHORTFALLS.changes]],
])('takes %s for incomplete', async (_name, content, warnings) => {
  const report = await read(content);
  expect([coverageOf(report)[0].extent.isIncomplete, report.warnings]).toEqual([true, warnings]);
});

it('refuses a finding whose resources and packages multiply beyond the limit', () => {
  const many = (make) => Array.from({ length: 1500 }, (_, at) => make(at));
  const Vulnerabilities = [{ Id: 'CVE-2024-1000', VulnerablePackages: many((at) => ({ Name: `p${at}` })) }];
  const finding = { ...control, Resources: many((at) => ({ Id: `i-${at}` })), Vulnerabilities };
  return expect(read({ Findings: [finding] })).rejects.toThrow(/over the limit/);
});
