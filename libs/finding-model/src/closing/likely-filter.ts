import { SEVERITIES } from '@trisage/scanner-parsers';
import type { Trail } from '../findings/history';
import type { Observation } from '../reports/sighting';
import type { Look } from './looks';

/** A flaw that a line showed before, and does not now. */
export interface Miss {
  trail: Trail;
  /** What was last said of it. */
  observations: Observation[];
}

export interface Absence {
  look: Look;
  shown: readonly Observation[];
  /** How many findings it showed that were known already. */
  remaining: number;
  misses: readonly Miss[];
}

/** So many findings of one sort rarely go at once while the others stay. */
const FEWEST_VANISHED = 5;
/** Every network scan has some informational items, and no patch removes them all. */
const FEWEST_VANISHED_NOTES = 3;
const REMAINING_PER_OTHER_MISS = 4;

/**
 * Most formats do not say that they were filtered by rating, or to what has a fix. It shows when all the
 * findings of such a sort vanish and the rest stay. Once it has shown, it holds until that sort is seen again.
 */
export function likelyFiltered({ shown, remaining, misses, look }: Absence): (miss: Miss) => boolean {
  const rankOf = ({ flaw }: Observation): number => SEVERITIES.indexOf(flaw.severity);
  const lowestShown = look.lowestRating ? SEVERITIES.indexOf(look.lowestRating) : -1;
  const showsUnfixable = shown.some(({ fixedVersion }) => fixedVersion === null);
  const isLower = ({ observations }: Miss): boolean => observations.every((one) => rankOf(one) > lowestShown);
  const isUnfixable = ({ observations }: Miss): boolean =>
    !showsUnfixable && observations.every((one) => one.package && one.fixedVersion === null);

  // Pipelines often use both filters at once.
  const count = misses.filter((miss) => isLower(miss) || isUnfixable(miss)).length;
  const hasVanished =
    count >= FEWEST_VANISHED &&
    remaining > 0 &&
    (misses.length - count) * REMAINING_PER_OTHER_MISS <= remaining;
  const isNote = ({ observations }: Miss): boolean =>
    observations.every(({ flaw }) => flaw.severity === 'info');
  const lostItsNotes =
    ['nessus', 'qualys', 'openvas'].includes(look.scanner) &&
    misses.filter((miss) => isNote(miss) && isLower(miss)).length >= FEWEST_VANISHED_NOTES;
  // No patch changes an image without changing its id.
  const isSameImage = ({ trail }: Miss): boolean => look.build !== undefined && trail.build === look.build;
  return (miss) =>
    hasVanished || isSameImage(miss) || miss.trail.gap === 'likely_filter'
      ? isLower(miss) || isUnfixable(miss)
      : lostItsNotes && isLower(miss);
}
