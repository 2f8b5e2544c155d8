import type { ScannerFormat } from '../types';
import { burp } from './burp';
import { nmap } from './nmap';
import { nuclei } from './nuclei';
import { zap } from './zap';

export const webFormats: readonly ScannerFormat[] = [nuclei, burp, zap, nmap];
