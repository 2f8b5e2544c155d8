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

/** Where the scheme may order a version wrongly, the generic scheme must agree. */
function upgradesOf(installed: string, fixes: string[], scheme: VersionScheme): string[] {
  const { mayMisorder } = SCHEMES[scheme];
  const [key, genericKey] = [sortKeyOf(installed, scheme), sortKeyOf(installed, 'generic')];
  const isMisordered = mayMisorder?.(installed);
  return fixes.filter((fix) => {
    const isUncertain = isMisordered || mayMisorder?.(fix);
    return sortKeyOf(fix, scheme) > key && (!isUncertain || sortKeyOf(fix, 'generic') > genericKey);
  });
}

/**
 * Reads a scanner's fixed version, which may be a list or constraints, and gives the first fixed
 * version of each branch that is an upgrade, lowest first.
 */
export function fixesAbove(stated: string, installed: string | null, scheme: VersionScheme): string[] {
  const fixes = statedFixes(stated, scheme);
  const current = installed?.trim();
  if (!current) return sortDistinct(fixes, scheme);
  const comparable = SCHEMES[scheme].hasEpoch ? withEpochOf(current, fixes) : fixes;
  return sortDistinct(upgradesOf(current, comparable, scheme), scheme);
}
