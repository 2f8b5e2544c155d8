import type { Coverage, Extent, Severity } from '@trisage/scanner-parsers';
import type { Scan, Viewpoint } from '../reports/scan';
import { lineOfBuild, releaseOf } from './lines';

/** What one part of a scan covered. A report that holds two architectures of an image has two. */
export interface Section extends Pick<Coverage, 'reachable' | 'credentials'> {
  /** How many of the scan's observations, taken in order, are this part's. */
  items: number;
  /** Absent for the default line. */
  line?: string;
  /** Set when scans from before lines were kept could be of this line or of another: the line that they would have had. */
  formerLine?: string;
  /** The version of the image or project. */
  release?: string;
  /** The image's tag and the end of its id. */
  build?: string;
  extent?: Extent;
  /** The lowest rating anywhere in the report, if it has findings. */
  lowestRating?: Severity;
  /** Only a file or folder name that many projects use says what it is about. */
  isUnidentified?: true;
}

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
