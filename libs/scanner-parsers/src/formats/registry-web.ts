import type { ScannerFormat } from '../types';

export const webFormats: readonly ScannerFormat[] = [];
