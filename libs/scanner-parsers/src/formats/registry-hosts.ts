import type { ScannerFormat } from '../types';
import { nessus } from './nessus';

export const hostFormats: readonly ScannerFormat[] = [nessus];
