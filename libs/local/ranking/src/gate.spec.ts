import type { Freshness } from '@trisage/server/catalog';
import type { Signals } from '@trisage/tris-scoring';
import { Readable } from 'node:stream';
import { rank, type Ranking, type RankOptions } from './rank';
import { readRankInput } from './rank-input';
import { NO_INTEL } from './rank-intel';

const CVE = 'CVE-2029-0001';
const [OLD, BOTH] = ['2029-06-01', { kevDate: '2029-06-01', epssDate: '2029-06-01' }];
const QUIET = { epss: { score: 0.001 }, cvss: { score: 9.8 } };

function trivy(Severity: string, VulnerabilityID = CVE): string {
  const Vulnerabilities = [{ VulnerabilityID, PkgName: 'gate', InstalledVersion: '1.0', Severity }];
  const Results = [{ Target: 'package-lock.json', Vulnerabilities }];
  return JSON.stringify({
    SchemaVersion: 2,
    ArtifactName: 'shop:1',
    ArtifactType: 'container_image',
    Results,
  });
}

async function ranked(
  text: string,
  freshness: Partial<Freshness> = {},
  signals: Partial<Signals> = {},
  options: Partial<RankOptions> = {},
): Promise<Ranking> {
  const intel = {
    ...NO_INTEL,
    freshness: async () => ({ ...(await NO_INTEL.freshness()), ...freshness }),
    signalsOf: async () => new Map([[CVE, { asOf: OLD, cveId: CVE, ...signals }]]),
  };
  const input = await readRankInput('input', Readable.from([Buffer.from(text)]));
  return rank([input], intel, { now: new Date('2030-01-01'), context: {}, failOn: 'ACT', ...options });
}

describe.each([
  ['a critical finding', trivy('CRITICAL')],
  ['a listed CVE', CVE],
])('%s', (_, text) => {
  it.each([
    ['no intelligence', {}, {}, 1],
    ['EPSS but no KEV', { epssDate: OLD }, QUIET, 1],
    ['KEV but no EPSS', { kevDate: OLD }, { cvss: QUIET.cvss }, 1],
    ['old feeds that lack it', BOTH, {}, 1],
    ['a KEV from before it', BOTH, { ...QUIET, publishedOn: '2029-07-01' }, 1],
    ['old feeds that know it', BOTH, QUIET, 0],
    ['fresh feeds', { ...BOTH, stale: false }, QUIET, 0],
  ])('with %s', async (_, freshness, signals, doubts) => {
    const { gate } = await ranked(text, freshness, signals);
    expect([gate?.reached, gate?.notRuledOut.length]).toEqual([0, doubts]);
  });

  it('is ruled out by a context in which even an exploited flaw stays below the band', async () => {
    const context = { reachable: false, asset_criticality: 'low' } as const;
    expect((await ranked(text, {}, {}, { context })).gate?.notRuledOut).toEqual([]);
  });
});

it.each([
  ['a high finding', trivy('HIGH'), {}, []],
  ['one that only the catalog rates critical', trivy('LOW'), QUIET, [CVE]],
  ['a listed CVE that the catalog rates low', CVE, { cvss: { score: 3 } }, []],
  ['a critical advisory', trivy('CRITICAL', 'GHSA-aaaa-bbbb-cccc'), {}, ['GHSA-aaaa-bbbb-cccc']],
])('judges %s by its rating', async (_, text, signals, ids) => {
  expect((await ranked(text, {}, signals)).gate?.notRuledOut.map(({ id }) => id)).toEqual(ids);
});

const sarif = (...runs: object[]): string =>
  JSON.stringify({
    version: '2.1.0',
    runs: runs.map((run) => ({ tool: { driver: { name: 'lint' } }, ...run })),
  });
const cluster = (...resources: object[]): string =>
  JSON.stringify({
    ClusterName: 'prod',
    Resources: resources.map((one, at) => ({ Kind: 'Pod', Name: `web-${at}`, ...one })),
  });
const nmap = (hosts: string): string =>
  `<nmaprun scanner="nmap">${hosts}<runstats><finished time="1800000000" exit="success"/></runstats></nmaprun>`;
const host = (state: string, last: number): string =>
  `<host><status state="${state}" reason="echo-reply"/><address addr="192.0.2.${last}" addrtype="ipv4"/></host>`;

it.each([
  ['a plain SBOM', '{"bomFormat":"CycloneDX","specVersion":"1.5","components":[]}', 1],
  ['a clean CycloneDX scan', '{"bomFormat":"CycloneDX","specVersion":"1.5","vulnerabilities":[]}', 0],
  [
    "Trivy's plain SBOM",
    '{"bomFormat":"CycloneDX","metadata":{"tools":[{"name":"trivy"}]},"vulnerabilities":[]}',
    1,
  ],
  [
    'an image with no results',
    '{"SchemaVersion":2,"ArtifactName":"a","Metadata":{"OS":{"Family":"alpine"}}}',
    1,
  ],
  ['a clean scan for secrets', '{"SchemaVersion":2,"ArtifactName":"."}', 0],
  ['a clean cluster', cluster({}), 0],
  ['a cluster with an image that could not be pulled', cluster({}, { Error: 'pull denied' }), 1],
  ['a log with no runs', sarif(), 1],
  ['a failed run', sarif({ results: [] }, { results: [], invocations: [{ executionSuccessful: false }] }), 1],
  ['a clean run', sarif({ results: [] }), 0],
  [
    'an empty second page',
    '<report><scan_start></scan_start><results start="11" max="10"/><host><ip>192.0.2.1</ip></host></report>',
    1,
  ],
  ['a scan of no host', nmap(''), 1],
  ['a scan whose hosts were all down', nmap(host('down', 1)), 1],
  ['a scan with one host down', nmap(host('down', 1) + host('up', 2)), 0],
])('tells whether %s is a finished scan', async (_, text, noScans) => {
  expect((await ranked(text)).noScans).toHaveLength(noScans);
});
