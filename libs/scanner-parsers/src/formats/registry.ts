import type { ScannerFormat } from '../types';
import { hostFormats } from './registry-hosts';
import { packageFormats } from './registry-packages';
import { webFormats } from './registry-web';

/** Detection tries them in this order. */
export const formats: readonly ScannerFormat[] = [...hostFormats, ...webFormats, ...packageFormats];
