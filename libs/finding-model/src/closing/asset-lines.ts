import { compareVersions } from '@trisage/versions';
import type { AssetEvent, Viewpoint } from '../reports/scan';
import { type Look, looksOf } from './looks';

export const DEFAULT_LINE = 'default';

export interface AssetLine {
  name: string;
  lastScanAt: string;
  /** The highest major and minor version that it has had. */
  release?: string;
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
    const held = byName.get(name);
    const release =
      isOlderRelease(look, held) && !look.isConfirmed ? held?.release : (look.release ?? held?.release);
    byName.set(name, { name, lastScanAt: look.at, ...(release && { release }) });
  }
  return [...byName.values()];
}

/** Such as a patch to 1.4 that is built after 2.0, and says nothing of it. */
export function isOlderRelease({ release }: Look, line: AssetLine | undefined): boolean {
  return release !== undefined && line?.release !== undefined && compareVersions(release, line.release) < 0;
}
