import { Injectable } from '@nestjs/common';
import { Licence } from '@trisage/local/identity';
import { Limiter } from '@trisage/server/http';
import { Clock, Refusal } from '@trisage/server/platform';

const SUBJECT = 'local-app generations';
const FREE_QUOTA = { perMinute: Infinity, perDay: 10 };

/** The free tier's generations, counted by UTC day. */
@Injectable()
export class FreeQuota {
  constructor(
    private readonly licence: Licence,
    private readonly limiter: Limiter,
    private readonly clock: Clock,
  ) {}

  /** Charged in advance, so that parallel requests cannot overdraw. Returns the way to give it back. */
  async charge(): Promise<() => Promise<void>> {
    if ((await this.licence.level()) !== 'free') return async () => undefined;
    const { store } = this.limiter;
    const { refused, usage } = await store.charge(SUBJECT, FREE_QUOTA, this.clock.now().getTime());
    if (!refused) return async () => store.refund(SUBJECT, { charged: usage, calls: 1, records: 0 });
    const message = `The free tier's ${FREE_QUOTA.perDay} AI generations a day are used up until 00:00 UTC. A paid licence has no limit.`;
    throw new Refusal('forbidden', message, null, { fields: { code: 'upgrade_required' } });
  }
}
