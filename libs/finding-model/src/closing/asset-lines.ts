import type { AssetEvent, Viewpoint } from '../reports/scan';
import { looksOf } from './looks';

export const DEFAULT_LINE = 'default';

export interface AssetLine {
  name: string;
  lastScanAt: string;
}

/** What people call a line: its scope, if one was chosen, and what its tag, branch or category says. */
export function lineNameOf({ scanner, scope, line }: Viewpoint): string {
  return [scope === scanner ? '' : scope, line].filter(Boolean).join(' ') || DEFAULT_LINE;
}

export function linesAfter(lines: readonly AssetLine[], event: AssetEvent): AssetLine[] {
  if (event.type === 'retirement') return lines.filter(({ name }) => name !== (event.line ?? name));
  const byName = new Map(lines.map((line) => [line.name, line]));
  for (const look of looksOf(event)) {
    const name = lineNameOf(look);
    byName.set(name, { name, lastScanAt: look.at });
  }
  return [...byName.values()];
}
