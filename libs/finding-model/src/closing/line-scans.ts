import type { Scan, Section, ScanSource } from '../reports/scan';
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
