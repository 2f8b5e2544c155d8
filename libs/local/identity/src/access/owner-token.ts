import { Injectable } from '@nestjs/common';
import { checkQuota, type Quota } from '@trisage/rate-limiting';
import { isPassword, Limiter } from '@trisage/server/http';
import { Clock, Refusal, tryAgainIn } from '@trisage/server/platform';
import { hash } from 'node:crypto';
import { type Caller, OWNER } from './caller';
import { Deployment } from './deployment';

const WRONG_GUESSES: Quota = { perMinute: 10, perDay: 300 };
const MOST_REMEMBERED = 1_000;

/** Checks the token that a person chose. Argon2 runs once for each token tried, not once for each request. */
@Injectable()
export class OwnerToken {
  private verdicts = { tokenHash: '', byDigest: new Map<string, Promise<boolean>>() };

  constructor(
    private readonly deployment: Deployment,
    private readonly limiter: Limiter,
    private readonly clock: Clock,
  ) {}

  async callerWith(token: string, address: string): Promise<Caller | null> {
    const { tokenHash } = await this.deployment.state();
    if (!tokenHash) return null;
    const subject = hash('sha256', `wrong tokens from ${address}`, 'base64');
    // The right token is refused too, or the throttle would still tell it from a wrong one.
    const now = this.clock.now().getTime();
    refuseIfThrottled(checkQuota(await this.limiter.store.usage(subject, now), WRONG_GUESSES, now, 0));

    if (this.verdicts.tokenHash !== tokenHash || this.verdicts.byDigest.size >= MOST_REMEMBERED)
      this.verdicts = { tokenHash, byDigest: new Map() };
    const { byDigest } = this.verdicts;
    const digest = hash('sha256', token);
    // So one stale token in a scheduled job counts as one guess, and locks nobody out.
    const verdict = byDigest.get(digest) ?? this.guess(token, tokenHash, subject);
    byDigest.set(digest, verdict);
    verdict.catch(() => byDigest.delete(digest));
    return (await verdict) ? OWNER : null;
  }

  /** Charged first, so that guesses made all at once count too. */
  private async guess(token: string, tokenHash: string, subject: string): Promise<boolean> {
    const charge = await this.limiter.store.charge(subject, WRONG_GUESSES, this.clock.now().getTime());
    refuseIfThrottled(charge);
    const isRight = await isPassword(token, tokenHash);
    if (isRight) await this.limiter.store.refund(subject, { charged: charge.usage, calls: 1, records: 0 });
    return isRight;
  }
}

function refuseIfThrottled({ retryAfterSeconds }: { retryAfterSeconds: number }): void {
  if (retryAfterSeconds === 0) return;
  const message = `Too many wrong tokens came from this address. ${tryAgainIn(retryAfterSeconds)}`;
  throw new Refusal('busy', message, null, { retryAfterSeconds });
}
