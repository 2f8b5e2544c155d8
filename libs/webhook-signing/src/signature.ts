import { createHmac, timingSafeEqual } from 'node:crypto';

export const SIGNATURE_HEADER = 'x-intel-signature';
export const TOLERANCE_SECONDS = 300;

const HEADER_FORM = /^t=(\d{1,12}),v1=([0-9a-fA-F]{64})$/;

type RawBody = string | Uint8Array;

export type Verdict =
  { valid: true } | { valid: false; reason: 'missing' | 'malformed' | 'mismatch' | 'too_old' | 'too_new' };

/** The value of the signature header. */
export function sign(secret: string, body: RawBody, now: Date): string {
  const timestamp = String(secondsOf(now));
  return `t=${timestamp},v1=${digestOf(secret, timestamp, body).toString('hex')}`;
}

/** Takes the body as it arrived: parsing it and writing it out again can change the bytes. */
export function verify(secret: string, body: RawBody, header: string | null | undefined, now: Date): Verdict {
  if (!header) return { valid: false, reason: 'missing' };
  const [, timestamp, signature] = HEADER_FORM.exec(header) ?? [];
  if (!timestamp || !signature) return { valid: false, reason: 'malformed' };
  if (!timingSafeEqual(digestOf(secret, timestamp, body), Buffer.from(signature, 'hex'))) {
    return { valid: false, reason: 'mismatch' };
  }
  const age = secondsOf(now) - Number(timestamp);
  if (Math.abs(age) <= TOLERANCE_SECONDS) return { valid: true };
  return { valid: false, reason: age < 0 ? 'too_new' : 'too_old' };
}

function digestOf(secret: string, timestamp: string, body: RawBody): Buffer {
  // A receiver whose setting is missing would otherwise accept what anyone can sign.
  if (!secret) throw new Error('The webhook secret is empty.');
  return createHmac('sha256', secret).update(`${timestamp}.`).update(body).digest();
}

function secondsOf(time: Date): number {
  return Math.floor(time.getTime() / 1000);
}
