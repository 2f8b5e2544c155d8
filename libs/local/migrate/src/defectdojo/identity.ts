import { ruleOfTitle } from '@trisage/finding-model';
import type { ScannedAsset } from '@trisage/scanner-parsers';
import { asNumber, asObjects, asText, asTexts, at, type JsonObject } from '@trisage/text-streams';
import { readItem, type ReadItem } from '../read-item';

export interface ScanType {
  /** The finding as its scanner's report gives it, or why that cannot be told from what DefectDojo kept. */
  identify(item: JsonObject, endpoint: JsonObject): Promise<ReadItem | string>;
  hasEndpoints?: true;
}

/** DefectDojo keeps a service's name in place of its transport. */
const OVER_UDP: readonly unknown[] = ['udp', 'snmp', 'dns'];
/** Nessus lists a signed-in check under the host as a whole, or under SMB's port. */
const PORTS_OF_LOCAL_CHECKS = [0, 139, 445];
const NESSUS_RATINGS: readonly unknown[] = ['Info', 'Low', 'Medium', 'High', 'Critical'];
const PACKAGE_RULE = /\b(?:CVE|GHSA|SNYK|GO|RUSTSEC|PYSEC|ssc)-/;

const NESSUS: ScanType = { identify: ofNessus, hasEndpoints: true };

export const SCAN_TYPES: ReadonlyMap<string, ScanType> = new Map<string, ScanType>([
  ['Trivy Scan', { identify: ofTrivy }],
  ['Anchore Grype', { identify: ofGrype }],
  ['Tenable Scan', NESSUS],
  ['Nessus Scan', NESSUS],
  ['SARIF', { identify: (item) => ofSourceCode(item, readSarif) }],
  ['Semgrep JSON Report', { identify: (item) => ofSourceCode(item, readSemgrep) }],
]);

/** Trivy names the image in the target of a system package, and DefectDojo keeps it nowhere else. */
export async function imageOf(item: JsonObject): Promise<ScannedAsset | null> {
  return (await readTrivy(item, [])).asset;
}

function readTrivy(item: JsonObject, Vulnerabilities: object[]): Promise<ReadItem> {
  const result = { Target: stated(item, 'Target') ?? '', Type: stated(item, 'Type'), Vulnerabilities };
  return readItem('trivy', { SchemaVersion: 2, Results: [result] });
}

async function ofTrivy(item: JsonObject): Promise<ReadItem | string> {
  const [id, ...others] = idsOf(item);
  if (!id || !asText(item['component_name']))
    return "DefectDojo does not keep the rule and the place of Trivy's misconfigurations and secrets";
  if (asText(item['service'])?.includes(' / '))
    return 'DefectDojo does not keep the name that Trivy gives a Kubernetes resource';
  return readTrivy(item, [
    {
      VulnerabilityID: id,
      VendorIDs: others,
      PkgName: item['component_name'],
      InstalledVersion: item['component_version'],
      FixedVersion: stated(item, 'Fixed version'),
      Severity: item['severity'],
      Description: item['description'],
      CVSS: { nvd: { V3Score: item['cvssv3_score'], V3Vector: item['cvssv3'] } },
    },
  ]);
}

async function ofGrype(item: JsonObject): Promise<ReadItem | string> {
  const ids = idsOf(item);
  const vulnerability = {
    id: asText(item['vuln_id_from_tool']) ?? ids[0],
    severity: item['severity'],
    description: item['description'],
    cvss: [{ baseScore: item['cvssv3_score'], vector: item['cvssv3'] }],
    fix: { versions: asTexts(/^Upgrade to version:(.+)/.exec(asText(item['mitigation']) ?? '')?.[1]) },
  };
  const artifact = {
    name: item['component_name'],
    version: item['component_version'],
    purl: stated(item, 'Package URL'),
  };
  const match = { vulnerability, relatedVulnerabilities: ids.map((id) => ({ id })), artifact };
  return readItem('grype', { matches: [match], descriptor: { name: 'grype' } });
}

// The description is left out: it quotes the plugin's output, which may hold a password.
async function ofNessus(item: JsonObject, endpoint: JsonObject): Promise<ReadItem | string> {
  if (!asText(endpoint['host'])) return 'it names no host';
  if (asText(endpoint['path']) || /Compliance Checks$/i.test(asText(item['title']) ?? ''))
    return "DefectDojo does not keep the check of Nessus's audits and web scans";
  const port = asNumber(endpoint['port']) ?? 0;
  const protocol = OVER_UDP.includes(endpoint['protocol']) ? 'udp' : 'tcp';
  const severity = Math.max(0, NESSUS_RATINGS.indexOf(item['severity']));
  const read = await readItem(
    'nessus',
    `<NessusClientData_v2><Report><ReportHost name="${xmlText(endpoint['host'])}">
       <ReportItem port="${port}" protocol="${protocol}" severity="${severity}" pluginName="${xmlText(item['title'])}">
         ${idsOf(item)
           .map((id) => `<cve>${xmlText(id)}</cve>`)
           .join('')}
         <solution>${xmlText(item['mitigation'])}</solution>
       </ReportItem>
     </ReportHost></Report></NessusClientData_v2>`,
  );
  if (!read.finding) return read;
  const rule = /^\d+$/.exec(asText(item['vuln_id_from_tool']) ?? '')?.[0] ?? ruleOfTitle(read.finding.title);
  return {
    ...read,
    finding: { ...read.finding, rule, needsCredentials: PORTS_OF_LOCAL_CHECKS.includes(port) },
  };
}

// The title and the description are left out: they quote the code, which may hold a secret.
async function ofSourceCode(
  item: JsonObject,
  reader: (item: JsonObject) => Promise<ReadItem>,
): Promise<ReadItem | string> {
  const rule = asText(item['vuln_id_from_tool']);
  if (!rule || !asText(item['file_path'])) return 'it names no rule or no file';
  if (PACKAGE_RULE.test(rule)) return 'DefectDojo does not keep the package of this kind of result';
  const read = await reader(item);
  if (!read.finding?.hit) return read;
  // With no columns and no message, its shape would differ from that of the scanner's hit.
  const { shape, ...hit } = read.finding.hit;
  return { ...read, finding: { ...read.finding, hit } };
}

function readSarif(item: JsonObject): Promise<ReadItem> {
  // DefectDojo calls such a test's type `CodeQL Scan (SARIF)`.
  const name = asText(at(item, 'related_fields', 'test', 'test_type', 'name'))?.replace(
    /(?: Scan)?(?: \(SARIF\))?$/,
    '',
  );
  const physicalLocation = {
    artifactLocation: { uri: item['file_path'] },
    region: { startLine: item['line'] },
  };
  const result = {
    ruleId: item['vuln_id_from_tool'],
    locations: [{ physicalLocation }],
    properties: { 'security-severity': item['severity'] },
  };
  return readItem('sarif', { version: '2.1.0', runs: [{ tool: { driver: { name } }, results: [result] }] });
}

function readSemgrep({
  vuln_id_from_tool: id,
  file_path: path,
  line,
  severity,
  cwe,
}: JsonObject): Promise<ReadItem> {
  return readItem('semgrep', {
    results: [{ check_id: id, path, start: { line }, extra: { severity, metadata: { cwe } } }],
  });
}

function idsOf(item: JsonObject): string[] {
  return asObjects(item['vulnerability_ids']).flatMap((one) => asText(one['vulnerability_id']) ?? []);
}

/** A line of the description, such as `**Type:** npm`. */
function stated(item: JsonObject, name: string): string | null {
  return asText(new RegExp(`^\\**${name}:\\**(.*)$`, 'm').exec(asText(item['description']) ?? '')?.[1]);
}

function xmlText(value: unknown): string {
  return (asText(value) ?? '')
    .replace(/\p{Cc}/gu, ' ')
    .replace(/[<>&"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}
