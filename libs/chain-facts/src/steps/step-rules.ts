import type { ChainFacts, Grant, Requirement } from '../types';

/** The grants that take an attacker further, the strongest first, with the requirements that each meets. */
const PIVOT_GRANTS: readonly { grant: Grant; words: string; meets: readonly Requirement[] }[] = [
  { grant: 'high_priv', words: 'high privileges', meets: ['low_priv', 'high_priv'] },
  { grant: 'code_exec', words: 'code execution', meets: ['adjacent', 'low_priv'] },
  { grant: 'auth_bypass', words: 'access without a login', meets: ['low_priv'] },
  { grant: 'credentials', words: 'credentials', meets: ['low_priv'] },
  { grant: 'file_write', words: 'the writing of files', meets: [] },
  { grant: 'internal_access', words: 'access to the internal network', meets: ['adjacent'] },
];

const NEEDS: Partial<Record<Requirement, string>> = {
  adjacent: 'a place on the same network',
  low_priv: 'low privileges',
  high_priv: 'high privileges',
};

/** What one step hands to the next, and what the next adds, in words. */
export interface Transition {
  gives: string;
  needs: string;
  gains: string;
}

export function requirementsMetBy({ grants }: ChainFacts): Requirement[] {
  return [...new Set(PIVOT_GRANTS.flatMap(({ grant, meets }) => (grants.includes(grant) ? meets : [])))];
}

/** Null unless `from` meets what `next` requires and `next` gains something more. */
export function transitionOf(from: ChainFacts, next: ChainFacts): Transition | null {
  const { requires } = next;
  const needs = requires && NEEDS[requires];
  if (!requires || !needs) return null;
  const runsCode = from.grants.includes('code_exec');
  // A login to an application is not a shell on its host.
  if (isLocal(next) && !runsCode) return null;
  const given = PIVOT_GRANTS.find(
    ({ grant, meets }) => from.grants.includes(grant) && meets.includes(requires),
  );
  const gained = PIVOT_GRANTS.find(
    ({ grant }) =>
      next.grants.includes(grant) &&
      !from.grants.includes(grant) &&
      // Whoever runs code has the lesser gains already, and a login is no gain to one who needed it.
      (grant === 'high_priv' ? requires !== 'high_priv' : !runsCode && grant !== 'auth_bypass'),
  );
  return given && gained ? { gives: given.words, needs, gains: gained.words } : null;
}

/** Equal for facts that `transitionOf` cannot tell apart. */
export function kindOf(facts: ChainFacts): string {
  const held = PIVOT_GRANTS.map(({ grant }) => Number(facts.grants.includes(grant))).join('');
  return facts.role === 'entry' ? held : `${held} ${facts.requires} ${isLocal(facts)}`;
}

export function explain(fromId: string, nextId: string, { gives, needs, gains }: Transition): string {
  return `${fromId} gives ${gives}; ${nextId} needs ${needs} and gives ${gains}.`;
}

function isLocal({ vector }: ChainFacts): boolean {
  return vector?.attackVector === 'local';
}
