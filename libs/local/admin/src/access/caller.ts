import { AsyncLocalStorage } from 'node:async_hooks';

export const ROLES = ['import', 'read', 'triage', 'admin'] as const;
export type Role = (typeof ROLES)[number];

const GRANTS: Readonly<Record<Role, readonly Role[]>> = {
  import: ['import'],
  read: ['read'],
  triage: ['import', 'read', 'triage'],
  admin: ROLES,
};

export interface Caller {
  name: string;
  role: Role;
}

export const LOCAL_USER: Caller = { name: 'local user', role: 'admin' };
export const OWNER: Caller = { name: 'access token', role: 'admin' };
export const COMMAND_LINE: Caller = { name: 'command line', role: 'admin' };
export const SYSTEM: Caller = { name: 'system', role: 'admin' };

export function holds({ role }: Caller, needed: Role): boolean {
  return GRANTS[role].includes(needed);
}

const acting = new AsyncLocalStorage<Caller>();
let inProgress = 0;

export async function actingAs<T>(caller: Caller, work: () => Promise<T>): Promise<T> {
  inProgress++;
  try {
    return await acting.run(caller, work);
  } finally {
    // While it is on, Node 20 tracks every promise of the process, those of intel-api's lookups too.
    if (--inProgress === 0) acting.disable();
  }
}

/** Whoever asked for the change that is being made. Outside one, the system. */
export function currentCaller(): Caller {
  return acting.getStore() ?? SYSTEM;
}

export function currentActor(): string {
  return currentCaller().name;
}
