import { distinct } from '@trisage/collections';
import { type InputType, listOf, nameText } from '@trisage/server/http';
import { invalid } from '@trisage/server/platform';
import type { Role, Scope } from './caller';

const names = listOf(nameText(300), 100, 1);

/** An empty list is refused, since it could mean no team or every team. */
export const teamNames: InputType<string[]> = {
  ...names,
  read(value) {
    const given = names.read(value);
    return given && distinct(given);
  },
};

export const TEAMS_HINT = 'It sees only the assets that these own. Null is every team.';

export function scopeOf(teams: readonly string[] | null): Scope {
  return teams ? { teams } : 'everything';
}

export function refuseLimitedAdmin(role: Role, teams: readonly string[] | null, field = 'teams'): void {
  if (role === 'admin' && teams)
    throw invalid(field, 'An admin cannot be limited to teams. Choose another role, or no teams.');
}
