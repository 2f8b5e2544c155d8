import { type Identify, readGeneric, withoutShape } from './fields';
import { ofCodeScanning, ofGitLabCode, ofSarif, ofSemgrep } from './of-code';
import { ofDefender, ofNessus, ofNmap, ofOpenVas, ofQualys, ofRapid7, ofWazuh } from './of-hosts';
import {
  ofAws,
  ofDependabot,
  ofDependencyCheck,
  ofDependencyTrack,
  ofGitLabPackage,
  ofGrype,
  ofNpmAudit,
  ofNpmAudit7,
  ofPackage,
  ofSnyk,
} from './of-packages';
import { ofBurp, ofNuclei, ofQualysWeb, ofZap } from './of-sites';
import { ofTrivy } from './of-trivy';

interface ScanType {
  identify: Identify;
  /** Each of a finding's endpoints is a finding here. */
  hasEndpoints: boolean;
}

const GENERIC_FIELDS = [
  'description',
  'impact',
  'component_name',
  'component_version',
  'file_path',
  'line',
  'unique_id_from_tool',
  'vuln_id_from_tool',
];

const ofGeneric: Identify = async (item, endpoint) =>
  withoutShape(
    await readGeneric(item, {
      ...Object.fromEntries(GENERIC_FIELDS.map((name) => [name, item[name]])),
      endpoints: endpoint['host'] ? [endpoint] : [],
    }),
  );

const notKept: Identify = async () =>
  'DefectDojo does not keep what was scanned, or the check, for this type';

const ON_ENDPOINTS: Readonly<Record<string, Identify>> = {
  'Generic Findings Import': ofGeneric,
  'Nessus Scan': ofNessus,
  'Nexpose Scan': ofRapid7,
  'Nmap Scan': ofNmap,
  'Nuclei Scan': ofNuclei,
  'OpenVAS CSV': ofOpenVas,
  'OpenVAS Parser': ofOpenVas,
  'OpenVAS Parser v2': ofOpenVas,
  'OpenVAS XML': ofOpenVas,
  'Qualys Hacker Guardian Scan': ofQualys,
  'Qualys Infrastructure Scan (WebGUI XML)': ofQualys,
  'Qualys Scan': ofQualys,
  'Qualys Webapp Scan': ofQualysWeb,
  'Tenable Scan': ofNessus,
  Wazuh: ofWazuh,
  'ZAP Scan': ofZap,
};

const AS_A_WHOLE: Readonly<Record<string, Identify>> = {
  'Anchore Grype': ofGrype,
  'Anchore Grype detailed': ofGrype,
  'AWS Inspector2 Scan': ofAws,
  'AWS Security Finding Format (ASFF) Scan': notKept,
  'AWS Security Hub Scan': ofAws,
  'Burp Scan': ofBurp,
  'CycloneDX Scan': ofPackage,
  'Dependency Check Scan': ofDependencyCheck,
  'Dependency Track Finding Packaging Format (FPF) Export': ofDependencyTrack,
  'Github SAST Scan': ofCodeScanning,
  'Github Vulnerability Scan': ofDependabot,
  'GitLab Container Scan': ofGitLabPackage('container_scanning'),
  'GitLab DAST Report': notKept,
  'GitLab Dependency Scanning Report': ofGitLabPackage('dependency_scanning'),
  'GitLab SAST Report': ofGitLabCode,
  'GitLab Secret Detection Report': notKept,
  'MSDefender Parser': ofDefender,
  'Nessus WAS Scan': notKept,
  'NPM Audit Scan': ofNpmAudit,
  'NPM Audit v7+ Scan': ofNpmAudit7,
  'OSV Scan': ofPackage,
  SARIF: ofSarif,
  'Semgrep JSON Report': ofSemgrep,
  'Snyk Code Scan': ofSarif,
  'Snyk Issue API Scan': ofPackage,
  'Snyk Scan': ofSnyk,
  'Trivy Operator Scan': notKept,
  'Trivy Scan': ofTrivy,
};

/** By DefectDojo's names. Each reads the fields that DefectDojo's parser of that type fills. */
export const SCAN_TYPES: ReadonlyMap<string, ScanType> = new Map(
  Object.entries({ ...ON_ENDPOINTS, ...AS_A_WHOLE }).map(([name, identify]) => [
    name,
    { identify, hasEndpoints: name in ON_ENDPOINTS },
  ]),
);
