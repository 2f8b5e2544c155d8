import type { Scan, Section, Viewpoint } from '../reports/scan';
import { lineOfBuild, releaseOf } from './lines';

/** One line of an asset, as one scan saw it. */
export interface Look
  extends
    Viewpoint,
    Omit<Section, 'items'>,
    Pick<Scan, 'at' | 'mayClose' | 'isConfirmed' | 'observationIds' | 'parts'> {
  /** It was stored before scans kept what they covered. */
  isOld?: true;
}

export function looksOf(scan: Scan): Look[] {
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
