import { Refusal } from '@trisage/server/platform';
import type { Caller, Scope } from './caller';

/** Whether the scope holds an asset with this owner. */
export function isInScope(scope: Scope, owner: string | null): boolean {
  return scope === 'everything' || scope.teams.some((team) => team.toLowerCase() === owner?.toLowerCase());
}

/** One text for all the callers who see the same. It is empty for the whole estate. */
export function scopeKeyOf(scope: Scope): string {
  return scope === 'everything' ? '' : JSON.stringify(scope.teams.map((team) => team.toLowerCase()).sort());
}

/** `action` starts a sentence. */
export function beyondScope(action: string): Refusal {
  return new Refusal(
    'forbidden',
    `${action} bears on every team, so it needs a user or a token that is not limited to some.`,
  );
}

export function requireWholeEstate({ scope }: Caller, action: string): void {
  if (scope !== 'everything') throw beyondScope(action);
}
