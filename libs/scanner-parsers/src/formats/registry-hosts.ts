import type { ScannerFormat } from '../types';
import { nessus } from './nessus';
import { openvas } from './openvas';
import { qualys } from './qualys';

export const hostFormats: readonly ScannerFormat[] = [nessus, qualys, openvas];
