import { setMaxListeners } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { Follower, type Platform } from '@trisage/server/platform';
import { LessThanOrEqual } from 'typeorm';
import type { AddressGuard } from './address-guard';
import { type Message, SEND_TIMEOUT_MS, Sender, type SendResult } from './sender';

const POLL_MS = 1_000;
const CALLER_WAIT_MS = 3_000;
/** Outlasts a look-up and a send, so only a sender that has died loses it. */
export const LEASE_MS = 3 * SEND_TIMEOUT_MS;

interface Queued {
  id: number | string;
  webhookId: number;
  body: string;
  /** During a send, the end of the sender's lease. */
  dueAt: string | null;
}

interface OutboxOptions<Delivery> {
  entity: new () => Delivery;
  orderBy: 'id' | 'dueAt';
  mostAtOnce: number;
}

/**
 * Sends the stored deliveries that are due. Each webhook has a worker of its own, so a slow one holds up no other.
 * A claim only puts off a delivery's due time, so a process killed at any moment loses nothing.
 */
export abstract class Outbox<Webhook, Delivery extends Queued> extends Follower<number[]> {
  private readonly workers = new Map<number, Promise<void>>();

  constructor(
    platform: Platform,
    private readonly guard: AddressGuard,
    private readonly queue: OutboxOptions<Delivery>,
  ) {
    super(platform, { failure: 'Webhooks could not be sent', everyMs: POLL_MS });
    setMaxListeners(0, this.signal);
  }

  /** Null leaves its deliveries waiting. */
  protected abstract recipient(webhookId: number): Promise<Webhook | null>;

  /** Makes one attempt and stores its outcome: the delivery is then finished, or has a new due time. */
  protected abstract deliver(webhook: Webhook, delivery: Delivery): Promise<void>;

  override async onModuleDestroy(): Promise<void> {
    await super.onModuleDestroy();
    await Promise.all(this.workers.values());
  }

  /** For a caller that wants to see the outcome: starts what is due, and waits briefly for it. */
  async whenSent(): Promise<void> {
    await this.whenCurrent();
    const done = new AbortController();
    const timeout = delay(CALLER_WAIT_MS, undefined, { signal: done.signal }).catch(() => undefined);
    await Promise.race([Promise.all(this.workers.values()), timeout]);
    done.abort();
  }

  protected async lag(): Promise<number[]> {
    const due = await this.platform.database
      .repository(this.queue.entity)
      .createQueryBuilder()
      .select('webhook_id', 'id')
      .where('due_at <= :now', { now: this.platform.clock.now() })
      .groupBy('webhook_id')
      .orderBy('min(due_at)')
      .getRawMany<{ id: number }>();
    return due.map(({ id }) => id);
  }

  protected async apply(webhookIds: number[]): Promise<void> {
    for (const webhookId of webhookIds.filter((id) => !this.workers.has(id))) {
      if (this.workers.size >= this.queue.mostAtOnce) await Promise.race(this.workers.values());
      const worker = this.drain(webhookId)
        .catch((err: unknown) =>
          this.platform.log.warn({ err, webhookId }, 'A webhook was held up; it will be tried again'),
        )
        .finally(() => this.workers.delete(webhookId));
      this.workers.set(webhookId, worker);
    }
  }

  protected async send(
    about: { webhookId: number; deliveryId: string; test: boolean },
    message: Message,
    signal?: AbortSignal,
  ): Promise<SendResult> {
    const result = await new Sender(this.guard, this.platform.settings.proxies).send(message, signal);
    const { status, error, reason } = result;
    // Never the URL: it often holds a token.
    this.platform.log.info({ ...about, status, error, reason }, 'Webhook attempt');
    return result;
  }

  private async drain(webhookId: number): Promise<void> {
    while (!this.signal.aborted) {
      const webhook = await this.recipient(webhookId);
      const delivery = webhook && (await this.claimNext(webhookId));
      if (!delivery) return;
      await this.deliver(webhook, delivery);
    }
  }

  private claimNext(webhookId: number): Promise<Delivery | null> {
    const { database, clock } = this.platform;
    return database.transaction(async (sql) => {
      const deliveries = sql.repository<Queued>(this.queue.entity);
      const next = await deliveries
        .createQueryBuilder('delivery')
        .addSelect('delivery.body')
        .where({ webhookId, dueAt: LessThanOrEqual(clock.timestamp()) })
        .orderBy(`delivery.${this.queue.orderBy}`)
        .limit(1)
        .setLock('pessimistic_write')
        .setOnLocked('skip_locked')
        .getOne();
      if (next) await deliveries.update(next.id, { dueAt: clock.timestamp(LEASE_MS) });
      return next as Delivery | null;
    });
  }
}
