import { coverageOf, read } from '../../fixtures/json-reports';

const labels = {
  'trivy-operator.resource.namespace': 'prod',
  'trivy-operator.resource.kind': 'ReplicaSet',
  'trivy-operator.resource.name': 'shop-6d4cf56db6',
};
const resource = (kind, report) => ({
  apiVersion: 'aquasecurity.github.io/v1alpha1',
  kind,
  metadata: { labels },
  report,
});
const items = [
  resource('VulnerabilityReport', {
    artifact: { repository: 'library/nginx', tag: '1.25' },
    registry: { server: 'index.docker.io' },
    vulnerabilities: [
      {
        vulnerabilityID: 'CVE-2024-1000',
        resource: 'curl',
        severity: 'HIGH',
        fixedVersion: '8.0-r1',
        score: 7.5,
      },
    ],
  }),
  resource('ConfigAuditReport', {
    checks: [true, false].map((success) => ({ checkID: 'KSV014', severity: 'LOW', success })),
  }),
];

it.each([
  ['an array', items],
  ['a list', { apiVersion: 'v1', items, kind: 'List' }],
])('reads %s of reports, and names a workload the same after a rollout', async (_name, content) => {
  const report = await read(content);
  expect(report.findings).toMatchObject([
    { location: 'curl', fixedVersion: '8.0-r1', cvssScore: 7.5 },
    { rule: 'KSV-0014' },
  ]);
  expect(coverageOf(report).map(({ asset, extent }) => [asset.name, extent.category])).toEqual([
    ['nginx', 'prod/Deployment/shop Vulnerability'],
    ['prod/Deployment/shop', 'ConfigAudit'],
  ]);
});
