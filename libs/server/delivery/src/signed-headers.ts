import { sign, SIGNATURE_HEADER } from '@trisage/webhook-signing';

/** The same on every attempt, so that a receiver can drop a repeat. */
export const DELIVERY_HEADER = 'x-intel-delivery';

/** To be made anew for each attempt, since a signature is good for only a few minutes. */
export function signedHeaders(
  { id, body }: { id: string; body: string },
  secret: string,
  now: Date,
): Record<string, string> {
  return { [DELIVERY_HEADER]: id, [SIGNATURE_HEADER]: sign(secret, body, now) };
}
