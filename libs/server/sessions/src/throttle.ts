import { Injectable } from '@nestjs/common';
import { Limiter } from '@trisage/server/http';

const QUOTAS = {
  signIn: { address: { perMinute: 30, perDay: 2_000 }, email: { perMinute: 10, perDay: 200 } },
  mail: { address: { perMinute: 20, perDay: 500 }, email: { perMinute: 3, perDay: 20 } },
};
const TOKEN_QUOTA = { perMinute: 30, perDay: 2_000 };
/** A whole office may sign in from one address in the morning. */
const REDIRECT_QUOTA = { perMinute: 300, perDay: 20_000 };

export const THROTTLED = {
  403: 'The request came from another site.',
  429: 'Too many attempts. Retry-After says for how many seconds.',
};

/** Counts attempts alike whether or not the account exists. */
@Injectable()
export class Throttle {
  constructor(private readonly limiter: Limiter) {}

  async attempt(kind: keyof typeof QUOTAS, ip: string, email: string): Promise<void> {
    await this.limiter.take(`${kind} from ${ip}`, QUOTAS[kind].address);
    await this.limiter.take(`${kind} for ${email}`, QUOTAS[kind].email);
  }

  redirect(ip: string): Promise<void> {
    return this.limiter.take(`single sign-on from ${ip}`, REDIRECT_QUOTA);
  }

  token(ip: string): Promise<void> {
    return this.limiter.take(`token from ${ip}`, TOKEN_QUOTA);
  }
}
