export const ROLES = ['import', 'read', 'triage', 'admin'] as const;
export type Role = (typeof ROLES)[number];

/** Lowest first. `import` is for pipelines. */
export const USER_ROLES = ['read', 'triage', 'admin'] as const;
export type UserRole = (typeof USER_ROLES)[number];

const GRANTS: Readonly<Record<Role, readonly Role[]>> = {
  import: ['import'],
  read: ['read'],
  triage: ['import', 'read', 'triage'],
  admin: ROLES,
};

/** Which assets a caller may see: all, or those that one of some teams owns. */
export type Scope = 'everything' | { teams: readonly string[] };

/** Whoever a request or a command acts for. Services take it as their first argument; it has no default. */
export interface Caller {
  name: string;
  role: Role;
  scope: Scope;
  /** A named user in a session, and not a token. */
  isUser?: boolean;
  /** The user or named token itself, then whoever made that token, and so on: `token:7`, `user:3`. */
  principals?: readonly string[];
}

const administrator = (name: string): Caller => ({ name, role: 'admin', scope: 'everything' });

export const LOCAL_USER = administrator('local user');
export const OWNER = administrator('access token');
export const COMMAND_LINE = administrator('command line');
export const SYSTEM = administrator('system');

export function holds({ role }: Caller, needed: Role): boolean {
  return GRANTS[role].includes(needed);
}

export function userPrincipal(id: number): string {
  return `user:${id}`;
}
