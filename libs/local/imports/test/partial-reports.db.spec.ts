import { ImportsModule } from '@trisage/local/imports';
import { NO_INTEL, rank, readRankInput } from '@trisage/local/ranking';
import { localServer } from '@trisage/local/server';
import { TestServer } from '@trisage/testing-server';
import { Readable } from 'node:stream';

const app = TestServer.use(localServer([ImportsModule]));
const upload = async (content, query = '') =>
  (await app.api.upload(`/api/scanner/import${query}`, 'export.json', JSON.stringify(content))).body;
const row = (number, fields = {}) => ({
  deviceId: 'a1',
  deviceName: 'pc1',
  softwareName: 'edge',
  softwareVersion: '1.0',
  cveId: `CVE-2024-100${number}`,
  vulnerabilitySeverityLevel: 'High',
  ...fields,
});
const page = { value: [row(1)], '@odata.nextLink': 'https://defender.example.test/next' };

it('closes nothing by a page, what is called fixed by a list of changes, and the rest by a whole list', async () => {
  expect(await upload({ value: [1, 2, 3, 4].map((number) => row(number)) })).toMatchObject({ new: 4 });
  expect(await upload(page)).toMatchObject({ fixed: 0, keptOpen: 3 });
  const changes = [row(2, { status: 'Fixed' }), row(3, { status: 'Fixed', softwareVersion: '0.9' })];
  expect(await upload({ value: changes })).toMatchObject({ fixed: 1 });
  expect(await upload(page, '?complete=1')).toMatchObject({ fixed: 0, doubted: 0 });
  expect(await upload({ value: [row(1)] }, '?complete=1')).toMatchObject({ fixed: 2 });
});

const cve = (number) => `CVE-2024-200${number}`;
/** Each format's list of these flaws, as a last page, a search or a narrower scan would also give it. */
const LISTS = {
  defender: (numbers) => ({ value: numbers.map((one) => row(one, { deviceId: 'b2', deviceName: 'pc2' })) }),
  aws: (numbers) => ({
    findings: numbers.map((one) => ({
      findingArn: `arn:${one}`,
      severity: 'HIGH',
      resources: [{ id: 'i-0abc' }],
      packageVulnerabilityDetails: { vulnerabilityId: cve(one) },
    })),
  }),
  wazuh: (numbers) => ({
    hits: {
      total: { value: numbers.length, relation: 'eq' },
      hits: numbers.map((one) => ({
        _source: { agent: { name: 'web1' }, vulnerability: { id: cve(one), severity: 'High' } },
      })),
    },
  }),
  github: (numbers) =>
    numbers.map((one) => ({
      state: 'open',
      html_url: `https://github.com/acme/blog/security/dependabot/${one}`,
      security_advisory: { cve_id: cve(one), severity: 'high' },
    })),
  generic: (numbers) => ({ findings: numbers.map((one) => ({ title: cve(one), severity: 'High' })) }),
  semgrep: (numbers) => ({
    results: numbers.map((one) => ({ check_id: `rule-${one}`, path: 'a.py', extra: { severity: 'ERROR' } })),
    paths: { scanned: ['a.py'] },
  }),
  'npm-audit': (numbers) => ({
    auditReportVersion: 2,
    vulnerabilities: { a: { via: numbers.map((source) => ({ source, name: 'a', severity: 'high' })) } },
    metadata: { dependencies: { prod: 1, dev: 1, optional: 0, peer: 0 } },
  }),
};

it.each(Object.keys(LISTS))(
  'closes what a %s list lacks only when told that it is complete',
  async (format) => {
    const send = (numbers, more = '') => upload(LISTS[format](numbers), `?asset=of-${format}${more}`);
    expect(await send([1, 2, 3, 4])).toMatchObject({ format, new: 4 });
    const shorter = await send([1, 2]);
    expect(shorter).toMatchObject({ fixed: 0, doubted: 2 });
    expect(await app.post(`/api/scanner/imports/${shorter.id}/confirm`)).toMatchObject({ fixed: 2 });
    expect(await send([1], '&complete=1')).toMatchObject({ fixed: 1, doubted: 0 });
  },
);

it("closes the one of a rule's alerts that GitHub calls fixed", async () => {
  const alert = (number, state) => ({
    number,
    state,
    html_url: `https://github.com/acme/shop/security/code-scanning/${number}`,
    rule: { id: 'js/xss', security_severity_level: 'high' },
    most_recent_instance: { location: { path: 'a.js', start_line: number * 10 } },
  });
  expect(await upload([alert(1, 'open'), alert(2, 'open')])).toMatchObject({ new: 2 });
  expect(await upload({ action: 'fixed', alert: alert(2, 'fixed') })).toMatchObject({
    fixed: 1,
    keptOpen: 1,
  });
});

it('believes a Semgrep scan that repeats most earlier findings, and doubts one that may be of a difference', async () => {
  const scan = (...rules) => {
    const results = rules.map((check_id) => ({ check_id, path: 'a.py', extra: { severity: 'ERROR' } }));
    return upload({ results, errors: [], paths: { scanned: ['a.py'] } }, '?asset=site');
  };
  await scan('one', 'two', 'three');
  expect(await scan('four')).toMatchObject({ new: 1, fixed: 0, doubted: 3 });
  expect(await scan('one', 'four')).toMatchObject({ fixed: 0, doubted: 2 });
  expect(await scan('one', 'two', 'four')).toMatchObject({ fixed: 1, doubted: 0 });
});

it('doubts the findings of a file that Semgrep did not read', async () => {
  const results = ['a.py', 'b.py'].map((path) => ({ check_id: 'eval', path, extra: { severity: 'ERROR' } }));
  await upload({ results, errors: [], paths: { scanned: ['a.py', 'b.py'] } }, '?asset=api');
  const rescan = { results: [], errors: [], paths: { scanned: ['a.py'] } };
  expect(await upload(rescan, '?asset=api&complete=1')).toMatchObject({ fixed: 1, doubted: 1 });
});

it.each([
  ['a page', page, ['the report is only a part of a longer list']],
  [
    'a failed run',
    {
      version: '15.0.0',
      vulnerabilities: [],
      scan: { scanner: { id: 'a' }, type: 'sast', status: 'failure' },
    },
    ['the scanner reached no target, or did not finish'],
  ],
  ['a clean audit', { auditReportVersion: 2, vulnerabilities: {} }, []],
])('tells the gate whether it can judge %s', async (_name, content, reasons) => {
  const input = await readRankInput('a.json', Readable.from([Buffer.from(JSON.stringify(content))]));
  const { noScans } = await rank([input], NO_INTEL, { now: new Date() });
  expect(noScans.map(({ reason }) => reason)).toEqual(reasons);
});

it("makes one fix of a host's missing Windows updates, and one of the flaws that an update of Office closes", async () => {
  const missing = (number, softwareName, month, kb) =>
    row(number, {
      softwareName,
      recommendedSecurityUpdate: `${month} 2024 Security Updates`,
      recommendedSecurityUpdateId: kb,
    });
  const value = [
    missing(1, 'windows_10', 'May', '5037768'),
    missing(2, 'windows_10', 'June', '5039211'),
    missing(3, 'office', 'May', '5002587'),
    missing(4, 'office', 'May', '5002587'),
  ];
  const input = await readRankInput('a.json', Readable.from([Buffer.from(JSON.stringify({ value }))]));
  const { fixes } = (await rank([input], NO_INTEL, { now: new Date() })).fixPlan();
  expect(fixes.map(({ action }) => /KB\d+/.exec(action)?.[0]).sort()).toEqual(['KB5002587', 'KB5039211']);
});
