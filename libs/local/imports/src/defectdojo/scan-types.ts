import { type FormatId, formats } from '@trisage/scanner-parsers';
import { invalid } from '@trisage/server/platform';
import { quoted } from '@trisage/text-streams';

/** DefectDojo's names, by format. */
const SCAN_TYPES: Readonly<Record<string, readonly string[]>> = {
  aws: ['AWS Inspector2 Scan', 'AWS Security Hub Scan', 'AWS Security Finding Format (ASFF) Scan'],
  burp: ['Burp Scan'],
  cyclonedx: ['CycloneDX Scan'],
  defender: ['MSDefender Parser'],
  'dependency-check': ['Dependency Check Scan'],
  'dependency-track': ['Dependency Track Finding Packaging Format (FPF) Export'],
  generic: ['Generic Findings Import'],
  github: ['Github Vulnerability Scan', 'Github SAST Scan'],
  gitlab: [
    'GitLab Container Scan',
    'GitLab Dependency Scanning Report',
    'GitLab SAST Report',
    'GitLab DAST Report',
    'GitLab Secret Detection Report',
  ],
  grype: ['Anchore Grype', 'Anchore Grype detailed'],
  nessus: ['Tenable Scan', 'Nessus Scan', 'Nessus WAS Scan'],
  nmap: ['Nmap Scan'],
  'npm-audit': ['NPM Audit Scan', 'NPM Audit v7+ Scan'],
  nuclei: ['Nuclei Scan'],
  openvas: ['OpenVAS Parser', 'OpenVAS Parser v2', 'OpenVAS CSV', 'OpenVAS XML'],
  osv: ['OSV Scan'],
  qualys: [
    'Qualys Scan',
    'Qualys Infrastructure Scan (WebGUI XML)',
    'Qualys Webapp Scan',
    'Qualys Hacker Guardian Scan',
  ],
  rapid7: ['Nexpose Scan'],
  sarif: ['SARIF', 'Snyk Code Scan'],
  semgrep: ['Semgrep JSON Report'],
  snyk: ['Snyk Scan', 'Snyk Issue API Scan'],
  trivy: ['Trivy Scan', 'Trivy Operator Scan'],
  wazuh: ['Wazuh'],
  zap: ['ZAP Scan'],
};

export function formatOfScanType(scanType: string): FormatId {
  const known = formats.flatMap(({ id }) => (SCAN_TYPES[id] ?? []).map((name) => ({ id, name })));
  const found = known.find(({ name }) => name.toLowerCase() === scanType.toLowerCase());
  if (found) return found.id;
  const names = known.map(({ name }) => name).sort();
  throw invalid(
    'scan_type',
    `Trisage cannot read the scan_type ${quoted(scanType)}. It reads: ${names.join(', ')}.`,
  );
}
