import { createContext, useContext } from 'react';
import type { Schemas } from './api';

type Identity = Schemas['Identity'];
export type Permission = Identity['role'];

const GRANTS: Record<Identity['role'], Permission[]> = {
  import: ['import'],
  read: ['read'],
  triage: ['import', 'read', 'triage'],
  admin: ['import', 'read', 'triage', 'admin'],
};

export const IdentityContext = createContext<Identity | null>(null);

/** Who is signed in. `can` only decides what to offer; the server has the last word. */
export function useSession(): Identity & { can(permission: Permission): boolean } {
  const identity = useContext(IdentityContext);
  if (!identity) throw new Error('Nobody is signed in.');
  return { ...identity, can: (permission) => GRANTS[identity.role].includes(permission) };
}
