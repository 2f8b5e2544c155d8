import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Sender } from '@trisage/server/delivery';
import { Follower, notFound, Platform } from '@trisage/server/platform';
import { setTimeout as delay } from 'node:timers/promises';
import { DESTINATIONS } from '../destinations';
import type { Notice, StoredWebhook } from '../webhook';
import { WebhookStore } from '../webhook-store';
import type { Delivery } from '../webhook.dto';
import { type Claim, Outbox } from './outbox';
import { type Outcome, outcomeOf } from './outcome';

const POLL_MS = 1_000;

const TEST: Notice = {
  event: 'test',
  title: 'A test from Trisage',
  lines: ['This webhook works. There is nothing to act on.'],
  urgent: false,
  data: { test: true },
};

const UNREADABLE: Outcome = {
  error: 'Its URL cannot be read, since TRISAGE_SECRET_KEY has changed. Enter the URL again.',
  statusCode: null,
  reference: null,
  retryInMs: null,
  isGone: false,
};

/** Sends what is due. Each webhook has a lane of its own, paced for its destination, so a slow one holds up no other. */
@Injectable()
export class Dispatcher implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly follower: Follower;
  private readonly lanes = new Map<number, Promise<void>>();

  constructor(
    private readonly platform: Platform,
    private readonly store: WebhookStore,
    private readonly outbox: Outbox,
    private readonly sender: Sender,
  ) {
    this.follower = new Follower(platform, 'Webhooks could not be sent', (signal) => this.openLanes(signal));
  }

  onApplicationBootstrap(): void {
    this.follower.start(POLL_MS);
  }

  /** A send under way is let finish: cut short and made again, it could make two tickets. */
  async onModuleDestroy(): Promise<void> {
    await this.follower.stop();
    await Promise.all(this.lanes.values());
  }

  async test(webhook: StoredWebhook): Promise<Delivery> {
    const claim = await this.outbox.add(this.platform.database, webhook, TEST);
    const delivery = await this.outbox.settle(claim, webhook, {
      ...(await this.attempt(webhook, claim)),
      retryInMs: null,
    });
    if (!delivery) throw notFound(`There is no webhook ${webhook.id}.`);
    return delivery;
  }

  private async openLanes(signal: AbortSignal): Promise<void> {
    for (const id of await this.outbox.webhooksWithDue()) {
      if (this.lanes.has(id)) continue;
      const lane = this.drain(id, signal)
        .catch((err: unknown) =>
          this.platform.log.warn({ err, webhookId: id }, 'A webhook was held up; it will be tried again'),
        )
        .finally(() => this.lanes.delete(id));
      this.lanes.set(id, lane);
    }
  }

  private async drain(id: number, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const webhook = await this.store.get(id);
      const claim = webhook.enabled && (await this.outbox.claimNext(id));
      if (!claim) return;
      await this.outbox.settle(claim, webhook, await this.attempt(webhook, claim));
      await delay(DESTINATIONS[webhook.type].gapMs, undefined, { signal }).catch(() => undefined);
    }
  }

  private async attempt(
    { id, type, secrets }: StoredWebhook,
    { uuid, body, attempts }: Claim,
  ): Promise<Outcome> {
    if (!secrets) return UNREADABLE;
    const destination = DESTINATIONS[type];
    const { url = secrets.url, headers = {} } =
      destination.request?.(secrets, { id: uuid, body }, this.platform.clock.now()) ?? {};
    const result = await this.sender.send({ url, headers, body });
    // Never the URL: it often holds a token.
    this.platform.log.info(
      { webhookId: id, deliveryId: uuid, status: result.status, error: result.error },
      'Webhook attempt',
    );
    return outcomeOf(result, destination, attempts);
  }
}
