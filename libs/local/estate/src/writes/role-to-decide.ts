import type { Decision } from '@trisage/finding-model';
import type { Role } from '@trisage/local/identity';

export const ROLE_TO_DECIDE: Readonly<Record<Decision['state'], Role>> = {
  dismissed: 'triage',
  accepted: 'admin',
};
