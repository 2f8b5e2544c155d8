import type { ScannerFormat } from '../types';
import { trivy } from './trivy';

export const packageFormats: readonly ScannerFormat[] = [trivy];
