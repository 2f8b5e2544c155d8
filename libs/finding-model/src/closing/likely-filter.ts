import { SEVERITIES } from '@trisage/scanner-parsers';
import type { Trail } from '../findings/history';
import type { Observation } from '../reports/sighting';
import type { LineScan } from './line-scans';

/** A finding that an earlier scan of the line showed, and that this scan does not. */
export interface MissingFinding {
  trail: Trail;
  /** What the last scan that showed it reported. */
  observations: Observation[];
  /** It was brought over from another tool, and no scan has shown it. */
  isOnlyMigrated: boolean;
}

export interface ScanComparison {
  lineScan: LineScan;
  shown: readonly Observation[];
  /** How many of the line's earlier findings the scan still shows. */
  remaining: number;
  misses: readonly MissingFinding[];
  /** The ids of the shown observations whose findings were brought over from another tool. */
  migratedIds: ReadonlySet<number>;
}

/** This many findings of one kind are rarely fixed at once while all the others remain. */
const MIN_VANISHED = 5;
/** Every network scan has some informational items, and no patch removes them all. */
const MIN_VANISHED_INFORMATIONAL = 3;
const REMAINING_PER_OTHER_MISS = 4;

/**
 * Most formats do not say that they were filtered by rating, or to what has a fix. It shows when all the
 * findings of such a sort vanish and the rest stay. Once it has shown, it holds until that sort is seen again.
 */
export function likelyFiltered({
  shown,
  remaining,
  misses,
  lineScan,
}: ScanComparison): (miss: MissingFinding) => boolean {
  const rankOf = ({ flaw }: Observation): number => SEVERITIES.indexOf(flaw.severity);
  const lowestShown = lineScan.lowestRating ? SEVERITIES.indexOf(lineScan.lowestRating) : -1;
  const showsUnfixable = shown.some(({ fixedVersion }) => fixedVersion === null);
  const isLower = ({ observations }: MissingFinding): boolean =>
    observations.every((one) => rankOf(one) > lowestShown);
  const isUnfixable = ({ observations }: MissingFinding): boolean =>
    !showsUnfixable && observations.every((one) => one.package && one.fixedVersion === null);

  // Pipelines often use both filters at once.
  const count = misses.filter((miss) => isLower(miss) || isUnfixable(miss)).length;
  const hasVanished =
    count >= MIN_VANISHED && remaining > 0 && (misses.length - count) * REMAINING_PER_OTHER_MISS <= remaining;
  const isInformationalItem = ({ observations }: MissingFinding): boolean =>
    observations.every(({ flaw }) => flaw.severity === 'info');
  const lostInformationalItems =
    ['nessus', 'qualys', 'openvas'].includes(lineScan.scanner) &&
    misses.filter((miss) => isInformationalItem(miss) && isLower(miss)).length >= MIN_VANISHED_INFORMATIONAL;
  // No patch changes an image without changing its id.
  const isSameImage = ({ trail }: MissingFinding): boolean =>
    lineScan.build !== undefined && trail.build === lineScan.build;
  return (miss) =>
    hasVanished || isSameImage(miss) || miss.trail.gap === 'likely_filter'
      ? isLower(miss) || isUnfixable(miss)
      : lostInformationalItems && isLower(miss);
}
