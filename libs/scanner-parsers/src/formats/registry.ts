import type { ScannerFormat } from '../types';
import { burp } from './burp';
import { cyclonedx } from './cyclonedx';
import { grype } from './grype';
import { nessus } from './nessus';
import { nmap } from './nmap';
import { nuclei } from './nuclei';
import { openvas } from './openvas';
import { osv } from './osv';
import { qualys } from './qualys';
import { sarif } from './sarif';
import { spdx } from './spdx';
import { syft } from './syft';
import { trivy } from './trivy';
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
  trivy,
];

/** How much decoded text detection wants: enough to see past a scanner's log lines. */
export const HEAD_CHARS = 256 * 1024;

export function detectFormat(head: string): ScannerFormat | null {
  return formats.find((format) => format.detect(head)) ?? null;
}
