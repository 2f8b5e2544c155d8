import { parseTier, type Tier, TIERS } from '@trisage/intel/access';
import type { InputType } from '@trisage/server/http';

export const MALFORMED = { 400: 'A field is missing or malformed.' };

export const tierName: InputType<Tier> = {
  schema: { type: 'string', enum: [...TIERS, 'pro'] },
  expected: `pro or one of ${TIERS.join(', ')}`,
  read: (value) => (typeof value === 'string' && parseTier(value)) || undefined,
};
