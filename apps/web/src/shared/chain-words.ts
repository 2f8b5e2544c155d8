import type { components } from '../generated/local-app';

type ChainFacts = components['schemas']['ChainFacts'];

export const REQUIRES: Record<NonNullable<ChainFacts['requires']>, string> = {
  none: 'only network access',
  user_action: 'a user’s action',
  adjacent: 'the same network',
  low_priv: 'a foothold',
  high_priv: 'high privileges',
  physical: 'physical access',
};

export const GRANTS: Record<ChainFacts['grants'][number], string> = {
  code_exec: 'code execution',
  high_priv: 'high privileges',
  auth_bypass: 'a way past sign-in',
  credentials: 'credentials',
  internal_access: 'internal access',
  file_write: 'file writes',
  info_disclosure: 'information',
  tampering: 'tampering',
  dos: 'denial of service',
};
