import type { InputType } from '@trisage/server/http';
import { isEmail } from 'class-validator';

const LONGEST_PASSWORD = 256;

/** The form in which an address is stored, or null if it is not one. */
export function parseEmail(text: string): string | null {
  const address = text.trim().toLowerCase();
  // A quoted local part may hold control characters, and half a surrogate pair makes isEmail throw.
  return !/[\p{Cc}\p{Cs}]/u.test(address) && isEmail(address, { require_tld: false }) ? address : null;
}

export const emailAddress: InputType<string> = {
  schema: { type: 'string', format: 'email' },
  expected: 'an e-mail address',
  read: (value) => (typeof value === 'string' && parseEmail(value)) || undefined,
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
