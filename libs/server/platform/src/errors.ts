export type RefusalKind =
  | 'invalid'
  | 'unauthenticated'
  | 'upgrade'
  | 'forbidden'
  | 'not_found'
  | 'conflict'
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

/** The sentence that ends a limit's refusal. It rounds up, so that whoever waits that long is let in. */
export function tryAgainIn(seconds: number): string {
  const minutes = Math.ceil(seconds / 60);
  const parts: Record<string, number> =
    seconds < 60 ? { second: seconds } : { hour: Math.floor(minutes / 60), minute: minutes % 60 };
  const words = Object.entries(parts)
    .filter(([, count]) => count > 0)
    .map(([unit, count]) => `${count} ${unit}${count === 1 ? '' : 's'}`);
  return `Try again in ${words.join(' and ') || 'a moment'}.`;
}

export function messageOf(error: unknown): string {
  const { message, code } = Object(error) as { message?: string; code?: string };
  // A refused connection to a name with several addresses has a code but an empty message.
  return message || code || String(error);
}
