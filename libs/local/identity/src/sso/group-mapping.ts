import { distinct } from '@trisage/collections';
import { USER_ROLES, type UserRole } from '../access/caller';

/** What the members of one of the provider's groups may do. */
export interface GroupMapping {
  group: string;
  role: UserRole;
  teams: string[] | null;
}

/**
 * The highest role that any of the groups has, with the teams of only those groups that have it. Else reading
 * everything and triaging one team would add up to triaging everything. Null if no group is mapped.
 */
export function grantOf(
  groups: readonly string[],
  mappings: readonly GroupMapping[],
): Omit<GroupMapping, 'group'> | null {
  const held = mappings.filter(({ group }) => groups.includes(group));
  const role = USER_ROLES.findLast((candidate) => held.some((mapping) => mapping.role === candidate));
  if (!role) return null;
  const limits = held.filter((mapping) => mapping.role === role).map(({ teams }) => teams);
  return { role, teams: limits.includes(null) ? null : distinct(limits.flatMap((teams) => teams ?? [])) };
}

/** Anyone can claim an address, so it and its domain count only if the provider has verified it. */
export function groupsIn(claims: Readonly<Record<string, unknown>>, claim: string): string[] {
  if (['email', 'hd'].includes(claim) && claims['email_verified'] !== true) return [];
  return [claims[claim]].flat().filter((group) => typeof group === 'string');
}
