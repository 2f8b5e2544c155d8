import {
  Injectable,
  type OnApplicationBootstrap,
  type OnApplicationShutdown,
  type OnModuleInit,
} from '@nestjs/common';
import { Callers, isAtLeast } from '@trisage/intel/access';
import { BoardListeners } from '@trisage/intel/publishing';
import { Platform } from '@trisage/server/platform';
import { setMaxListeners } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { actEnteredBody } from './act-entered';
import { Courier } from './courier';
import { type Claim, Outbox } from './outbox';

const POLL_MS = 1_000;
const MOST_AT_ONCE = 32;

/** Queues the board's news, and sends what is due. Sends overlap, so a slow receiver holds up no other. */
@Injectable()
export class Dispatcher implements OnModuleInit, OnApplicationBootstrap, OnApplicationShutdown {
  private readonly stop = new AbortController();
  private readonly sending = new Set<Promise<void>>();
  private polling: Promise<void> | null = null;

  constructor(
    private readonly platform: Platform,
    private readonly boards: BoardListeners,
    private readonly callers: Callers,
    private readonly outbox: Outbox,
    private readonly courier: Courier,
  ) {
    setMaxListeners(0, this.stop.signal);
  }

  onModuleInit(): void {
    this.boards.add((transaction, news) => this.outbox.addForAll(transaction, actEnteredBody(news)));
  }

  onApplicationBootstrap(): void {
    this.polling = this.poll();
  }

  async onApplicationShutdown(): Promise<void> {
    this.stop.abort();
    await this.polling;
    await this.idle();
  }

  /** Starts as many due deliveries as there is room for, and tells whether more may be due. */
  async startDue(): Promise<boolean> {
    const room = MOST_AT_ONCE - this.sending.size;
    const claims = await this.outbox.claimDue(room);
    for (const claim of claims) {
      const sent: Promise<void> = this.deliver(claim)
        .catch((err: unknown) => this.warn(err))
        .finally(() => this.sending.delete(sent));
      this.sending.add(sent);
    }
    return claims.length === room;
  }

  async idle(): Promise<void> {
    await Promise.all(this.sending);
  }

  private async poll(): Promise<void> {
    const { signal } = this.stop;
    while (!signal.aborted) {
      const isBehind = await this.startDue().catch((err: unknown) => this.warn(err));
      if (!isBehind) await delay(POLL_MS, undefined, { signal }).catch(() => undefined);
      else if (this.sending.size >= MOST_AT_ONCE) await Promise.race(this.sending);
    }
  }

  private async deliver(claim: Claim): Promise<void> {
    const owner = await this.callers.ofAccount(claim.accountId);
    const isWanted = claim.status === 'active' && owner && isAtLeast(owner.tier, 'scale');
    if (!isWanted) return this.outbox.remove(claim.id);
    const attempt = await this.courier.attempt(claim, this.stop.signal);
    // A shutdown is not the receiver's fault.
    if (!attempt.delivered && this.stop.signal.aborted) return this.outbox.release(claim.id);
    return this.outbox.settle(claim, attempt);
  }

  private warn(err: unknown): void {
    this.platform.log.warn({ err }, 'Webhook delivery was held up; it will try again');
  }
}
