import { sortDistinct, sortKeyOf } from './compare';
import { SCHEMES, type VersionScheme } from './schemes/registry';
import { isZero } from './schemes/sort-key';
import { splitEpoch } from './schemes/split';
import { statedFixes } from './stated-fixes';

/** A package never loses its epoch, so a fix that is stated without one has the installed version's. */
function withEpochOf(installed: string, fixes: string[]): string[] {
  const [epoch = ''] = splitEpoch(installed);
  if (isZero(epoch)) return fixes;
  return fixes.map((fix) => (splitEpoch(fix)[0] === undefined ? `${epoch}:${fix}` : fix));
}

function above(installed: string, fixes: string[], scheme: VersionScheme): string[] {
  const installedKey = sortKeyOf(installed, scheme);
  return fixes.filter((fix) => sortKeyOf(fix, scheme) > installedKey);
}

/**
 * Reads a scanner's fixed version, which may be a list or constraints, and gives the first fixed
 * version of each branch that is an upgrade, lowest first.
 */
export function fixesAbove(stated: string, installed: string | null, scheme: VersionScheme): string[] {
  const fixes = statedFixes(stated, scheme);
  const current = installed?.trim();
  if (!current) return sortDistinct(fixes, scheme);
  const { hasEpoch, underrates } = SCHEMES[scheme];
  const upgrades = above(current, hasEpoch ? withEpochOf(current, fixes) : fixes, scheme);
  return sortDistinct(underrates?.(current) ? above(current, upgrades, 'generic') : upgrades, scheme);
}
