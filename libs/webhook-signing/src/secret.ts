import { randomBytes } from 'node:crypto';

/** The whole text is the HMAC key. The prefix only lets people and scanners recognise it. */
export function makeSecret(): string {
  return `whsec_${randomBytes(32).toString('hex')}`;
}
