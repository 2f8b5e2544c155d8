import { formats } from './formats/registry';
import type { ScannerFormat } from './types';

/** How much decoded text detection wants: enough to see past a scanner's log lines. */
export const HEAD_CHARS = 256 * 1024;

export function detectFormat(head: string): ScannerFormat | null {
  return formats.find((format) => format.detect(head)) ?? null;
}
