import type { ScannerFormat } from '../types';
import { cyclonedx } from './cyclonedx';
import { grype } from './grype';
import { osv } from './osv';
import { sarif } from './sarif';
import { trivy } from './trivy';

// Trivy is last because its signs may stand at any depth, such as in another format's free-form properties.
export const packageFormats: readonly ScannerFormat[] = [sarif, cyclonedx, grype, osv, trivy];
