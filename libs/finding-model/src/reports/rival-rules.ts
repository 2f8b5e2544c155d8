import { getOrCreate } from '@trisage/collections';
import { checkLimit, LIMITS } from '@trisage/text-streams';
import { flawKeys } from '../findings/finding-index';
import type { DescribedFlaw, Sighting } from './sighting';

/** Rules at one location that share an id are each compared with the others, to tell whether they are one finding. */
export function checkRivalRules(
  sightings: readonly Sighting[],
  flaws: ReadonlyMap<string, DescribedFlaw>,
): void {
  if (sightings.length <= LIMITS.rivalRules.most) return;
  const rivals = new Map<string, Set<string>>();
  for (const { location, flawDigest } of sightings) {
    const flaw = flaws.get(flawDigest);
    for (const key of flaw ? [`${location}\0${flaw.rule}`, ...flawKeys(location, flaw)] : [])
      checkLimit('rivalRules', getOrCreate(rivals, key, () => new Set()).add(flawDigest).size);
  }
}
