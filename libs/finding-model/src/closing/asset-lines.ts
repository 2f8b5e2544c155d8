import type { AssetEvent, ScanSource } from '../reports/scan';
import { lineScansOf } from './line-scans';

export const DEFAULT_LINE = 'default';

export interface AssetLine {
  name: string;
  lastScanAt: string;
}

/** A line's display name: the scope, if the uploader chose one, and then its tag, branch or category. */
export function lineNameOf({ scanner, scope, line }: ScanSource): string {
  return [scope === scanner ? '' : scope, line].filter(Boolean).join(' ') || DEFAULT_LINE;
}

export function linesAfter(lines: readonly AssetLine[], event: AssetEvent): AssetLine[] {
  if (event.type === 'retirement') return lines.filter(({ name }) => name !== (event.line ?? name));
  const byName = new Map(lines.map((line) => [line.name, line]));
  for (const lineScan of lineScansOf(event)) {
    const name = lineNameOf(lineScan);
    byName.set(name, { name, lastScanAt: lineScan.at });
  }
  return [...byName.values()];
}
