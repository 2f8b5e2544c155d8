import { parseEmail, parseTier, type Tier, TIERS } from '@trisage/intel/access';
import type { InputType } from '@trisage/server/http';

const LONGEST_PASSWORD = 256;

export const MALFORMED = { 400: 'A field is missing or malformed.' };

export const emailAddress: InputType<string> = {
  schema: { type: 'string', format: 'email' },
  expected: 'an e-mail address',
  read: (value) => (typeof value === 'string' && parseEmail(value)) || undefined,
};

export const tierName: InputType<Tier> = {
  schema: { type: 'string', enum: [...TIERS, 'pro'] },
  expected: `pro or one of ${TIERS.join(', ')}`,
  read: (value) => (typeof value === 'string' && parseTier(value)) || undefined,
};

/** Never trimmed: a space is as good a character as any. */
function password(minLength: number): InputType<string> {
  return {
    schema: { type: 'string', format: 'password', minLength, maxLength: LONGEST_PASSWORD },
    expected: `a text of ${minLength} to ${LONGEST_PASSWORD} characters`,
    read: (value) =>
      typeof value === 'string' && value.length >= minLength && value.length <= LONGEST_PASSWORD
        ? value
        : undefined,
  };
}

export const newPassword = password(12);
export const givenPassword = password(1);
