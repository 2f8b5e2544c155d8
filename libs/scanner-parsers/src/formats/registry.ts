import type { ScannerFormat } from '../types';
import { nessus } from './nessus';
import { trivy } from './trivy';

/** Detection tries them in this order. */
export const formats: readonly ScannerFormat[] = [nessus, trivy];
