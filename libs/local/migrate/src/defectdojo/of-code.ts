import { asText, at, type JsonObject } from '@trisage/text-streams';
import { readItem } from '../read-item';
import { found, type Identified, type Identify, readGeneric, stated, withoutShape } from './fields';
import { readPackage, repositoryIn } from './of-packages';

// Titles and descriptions are left out: they quote the code, which may hold a secret.

const ADVISORY = /\b(SNYK-[\w-]+|GHSA(?:-\w{4}){3}|(?:CVE|GO|RUSTSEC|PYSEC|BDSA|ELSA|ALAS\w*)-\d{4}-\d+)/;

async function readHit(item: JsonObject, rule: string | null, line = item['line']): Promise<Identified> {
  const fields = {
    title: rule,
    vuln_id_from_tool: rule,
    file_path: item['file_path'],
    line,
    mitigation: null,
  };
  const read = withoutShape(await readGeneric(item, fields));
  return rule && read.finding?.hit ? read : { ...read, finding: undefined };
}

export const ofSemgrep: Identify = (item) => readHit(item, asText(item['vuln_id_from_tool']));

export const ofCodeScanning: Identify = async (item) => ({
  ...(await readHit(item, asText(item['vuln_id_from_tool']))),
  ...repositoryIn(item),
});

/** The line is the hit's last, unless DefectDojo also kept its source. */
export const ofGitLabCode: Identify = async (item) => ({
  ...(await readHit(
    item,
    found(item['references'], /^Value: (.+)$/m),
    item['sast_source_line'] ?? item['line'],
  )),
  tool: 'sast',
});

/** DefectDojo keeps a file as the log spells it, without its base, and calls a log of several tools after the first. */
export const ofSarif: Identify = async (item) => {
  // The type is called `CodeQL Scan (SARIF)`.
  const name = asText(at(item, 'related_fields', 'test', 'test_type', 'name'))
    ?.replace(/(?: Scan)?(?: \(SARIF\))?$/, '')
    .replace(/^Snyk Code$/, 'SnykCode');
  const rule = asText(item['vuln_id_from_tool']);
  const physicalLocation = {
    artifactLocation: { uri: item['file_path'] },
    region: { startLine: item['line'] },
  };
  const result = {
    ruleId: rule,
    locations: [{ physicalLocation }],
    properties: { 'security-severity': item['severity'] },
  };
  const read = await readItem('sarif', {
    version: '2.1.0',
    runs: [{ tool: { driver: { name } }, results: rule ? [result] : [] }],
  });
  const id = found(rule, ADVISORY);
  if (!id) return { ...withoutShape(read), isLocationPartial: true };
  // Trivy and osv-scanner name the package in the message, and Grype after the id.
  const named =
    found(item['description'], /Package(?:: | ')(.[^\s@']*)/) ?? found(rule?.replace(id, ''), /^-(.+)/);
  const version = stated(item, 'Installed Version');
  return { ...(await readPackage(item, { ids: [id], name: named, version })), tool: read.tool };
};
