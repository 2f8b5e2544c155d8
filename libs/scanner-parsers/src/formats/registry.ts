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
  grype,
  osv,
  trivy,
];
