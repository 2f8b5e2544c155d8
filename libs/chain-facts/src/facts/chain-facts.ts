import type { CveRecord, KevEntry } from '@trisage/cve-model';
import type { ChainFacts, ChainRole, Grant, Requirement } from '../types';
import { gainsOf } from './grants';
import { accessOf } from './requires';
import { basisOf, vectorsOf } from './vectors';
import { wordingOf } from './wording';
import { isWormable } from './wormable';

const FOOTHOLDS: readonly Grant[] = [
  'code_exec',
  'high_priv',
  'auth_bypass',
  'credentials',
  'internal_access',
  'file_write',
];

export function chainFactsOf(record: CveRecord, kev: KevEntry | null): ChainFacts {
  if (record.status === 'rejected') {
    return { requires: null, grants: [], role: null, basis: 'none', vector: null, wormable: null };
  }
  const text = wordingOf(record, kev);
  const access = accessOf(vectorsOf(record.ratings), text);
  const { requires, vector } = access;
  const gains = gainsOf(vector, requires, record.cweIds, text);
  return {
    requires,
    grants: gains.grants,
    // Text that is silent on what is gained does not show that nothing is.
    role: requires && (vector || gains.grants.length > 0) ? roleOf(requires, gains.grants) : null,
    basis: basisOf(vector),
    vector,
    wormable: isWormable(access, gains, text),
  };
}

function roleOf(requires: Requirement, grants: readonly Grant[]): ChainRole {
  if (requires === 'physical') return 'other';
  if (requires === 'low_priv' || requires === 'high_priv') {
    return grants.includes('code_exec') || grants.includes('high_priv') ? 'escalation' : 'other';
  }
  return grants.some((grant) => FOOTHOLDS.includes(grant)) ? 'entry' : 'other';
}
