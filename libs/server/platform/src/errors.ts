export type RefusalKind =
  | 'invalid'
  | 'unauthenticated'
  | 'upgrade'
  | 'forbidden'
  | 'not_found'
  | 'too_large'
  | 'busy'
  | 'unavailable';

/** A request that cannot be granted, with a message written for the user. Anything else thrown is a fault. */
export class Refusal extends Error {
  constructor(
    readonly kind: RefusalKind,
    message: string,
    /** The input to blame, where there is one. */
    readonly field: string | null = null,
    /** Further fields for the answer's body, and when to try again. */
    readonly more: { fields?: object; retryAfterSeconds?: number } = {},
  ) {
    super(message);
  }
}

export function invalid(field: string, message: string): Refusal {
  return new Refusal('invalid', message, field);
}

export function notFound(message: string): Refusal {
  return new Refusal('not_found', message);
}

export function messageOf(error: unknown): string {
  const { message, code } = Object(error) as { message?: string; code?: string };
  // A refused connection to a name with several addresses has a code but an empty message.
  return message || code || String(error);
}
