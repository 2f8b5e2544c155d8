import type { AssetEvent, Scan, ScanSource, Section } from '../reports/scan';
import { lineOfBuild, releaseOf } from './lines';

/** The part of a scan that covers one line (a tag, branch or architecture) of an asset. */
export interface LineScan
  extends
    ScanSource,
    Omit<Section, 'items'>,
    Pick<Scan, 'at' | 'mayClose' | 'isConfirmed' | 'observationIds' | 'parts'> {
  /** Release 0.1.0 stored the scan, without recording what it covered. */
  isOld?: true;
}

const DEFAULT_LINE = 'default';

export interface AssetLine {
  name: string;
  lastScanAt: string;
}

export function lineScansOf(scan: Scan): LineScan[] {
  const { scanner, tool, scope, at, mayClose, isConfirmed, parts, sections, observationIds } = scan;
  const shared = { scanner, tool, scope, at, mayClose, isConfirmed, parts };
  if (!sections) {
    const [seen] = scope === scanner ? scan.seenAs : [];
    const line = (seen && lineOfBuild(seen)) || undefined;
    const { reachable, credentials } = scan;
    return [
      {
        ...shared,
        reachable,
        credentials,
        observationIds,
        line,
        release: seen && releaseOf(seen),
        isOld: true,
      },
    ];
  }
  let taken = 0;
  return sections.map(({ items, ...section }) => ({
    ...shared,
    ...section,
    observationIds: observationIds.slice(taken, (taken += items)),
  }));
}

/** A line's display name: the scope, if the uploader chose one, and then its tag, branch or category. */
export function lineNameOf({ scanner, scope, line }: ScanSource): string {
  return [scope === scanner ? '' : scope, line].filter(Boolean).join(' ') || DEFAULT_LINE;
}

export function linesAfter(lines: readonly AssetLine[], event: AssetEvent): AssetLine[] {
  if (event.type === 'retirement') return lines.filter(({ name }) => name !== (event.line ?? name));
  if (event.type === 'manual' || event.rematchOf !== undefined) return [...lines];
  const byName = new Map(lines.map((line) => [line.name, line]));
  for (const lineScan of lineScansOf(event)) {
    const name = lineNameOf(lineScan);
    byName.set(name, { name, lastScanAt: lineScan.at });
  }
  return [...byName.values()];
}
