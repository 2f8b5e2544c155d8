import type { ScannerFormat } from '../types';
import { aws } from './aws';
import { burp } from './burp';
import { csv } from './csv';
import { cyclonedx } from './cyclonedx';
import { defender } from './defender';
import { dependencyCheck } from './dependency-check';
import { dependencyTrack } from './dependency-track';
import { generic } from './generic';
import { github } from './github';
import { gitlab } from './gitlab';
import { grype } from './grype';
import { nessus } from './nessus';
import { nmap } from './nmap';
import { npmAudit } from './npm-audit';
import { nuclei } from './nuclei';
import { openvas } from './openvas';
import { osv } from './osv';
import { qualys } from './qualys';
import { rapid7 } from './rapid7';
import { sarif } from './sarif';
import { semgrep } from './semgrep';
import { snyk } from './snyk';
import { spdx } from './spdx';
import { syft } from './syft';
import { trivy } from './trivy';
import { wazuh } from './wazuh';
import { zap } from './zap';

/** Detection tries them in this order. */
export const formats: readonly ScannerFormat[] = [
  nessus,
  qualys,
  openvas,
  nuclei,
  burp,
  zap,
  nmap,
  sarif,
  cyclonedx,
  spdx,
  syft,
  grype,
  osv,
  rapid7,
  dependencyCheck,
  aws,
  trivy,
  defender,
  github,
  gitlab,
  snyk,
  npmAudit,
  wazuh,
  semgrep,
  dependencyTrack,
  generic,
  csv,
];

/** How much decoded text detection wants: enough to see past a scanner's log lines. */
export const HEAD_CHARS = 256 * 1024;

export function detectFormat(head: string): ScannerFormat | null {
  return formats.find((format) => format.detect(head)) ?? null;
}
