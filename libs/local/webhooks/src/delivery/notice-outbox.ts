import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { AuditLog, SYSTEM } from '@trisage/local/identity';
import { AddressGuard, LEASE_MS, Outbox } from '@trisage/server/delivery';
import { notFound, Platform, type Queryable } from '@trisage/server/platform';
import { DESTINATIONS } from '../destinations';
import { shortened } from '../destinations/destination';
import { LocalDeliveryEntity, LocalWebhookEntity, type StoredWebhook, SubscriptionEntity } from '../entities';
import { contentOfNotice, newMarker, queueTicket } from '../tickets/queue-ticket';
import { TrackerClients } from '../tickets/tracker-clients';
import { isTracker } from '../tickets/trackers';
import { TrackerError } from '../tickets/trackers/tracker';
import type { Notice } from '../webhook';
import { WebhookStore } from '../webhook-store';
import type { Delivery } from '../webhook.dto';
import { pruneLog, toDelivery } from './delivery-log';
import { type Outcome, outcomeOf, outcomeOfCreation, UNREADABLE } from './outcome';

const TEST: Notice = {
  event: 'test',
  title: 'A test from Trisage',
  lines: ['This webhook works. There is nothing to act on.'],
  urgent: false,
  data: { test: true },
};

/** Queues notices, and sends each in its destination's form and at its pace. */
@Injectable()
export class NoticeOutbox extends Outbox<StoredWebhook, LocalDeliveryEntity> {
  constructor(
    platform: Platform,
    guard: AddressGuard,
    private readonly store: WebhookStore,
    private readonly audit: AuditLog,
    private readonly trackers: TrackerClients,
  ) {
    super(platform, guard, { entity: LocalDeliveryEntity, orderBy: 'id', mostAtOnce: Infinity });
  }

  /** For a tracker, the notice becomes a ticket, so that it too is made exactly once. */
  async add(sql: Queryable, webhook: StoredWebhook, notice: Notice): Promise<void> {
    const ticket = { webhookId: webhook.id, createdAt: this.platform.clock.timestamp() };
    if (isTracker(webhook)) await queueTicket(sql, ticket, notice.event, contentOfNotice(notice));
    else await this.insert(sql, webhook, notice, 0);
  }

  private insert(
    sql: Queryable,
    webhook: StoredWebhook,
    notice: Notice,
    dueInMs: number,
  ): Promise<LocalDeliveryEntity> {
    const { clock } = this.platform;
    return sql.repository(LocalDeliveryEntity).save({
      uuid: randomUUID(),
      webhookId: webhook.id,
      event: notice.event,
      summary: shortened(notice.title, 200),
      body: JSON.stringify(DESTINATIONS[webhook.type].body(notice, webhook, clock.now())),
      attempts: 0,
      createdAt: clock.timestamp(),
      dueAt: clock.timestamp(dueInMs),
    });
  }

  /** It is stored as already claimed, and is not retried. */
  async test(webhook: StoredWebhook): Promise<Delivery> {
    const delivery = await this.platform.database.transaction((sql) =>
      this.insert(sql, webhook, TEST, LEASE_MS),
    );
    const attempt = isTracker(webhook) ? this.createTestTicket(webhook) : this.attempt(webhook, delivery);
    const outcome = { ...(await attempt), retryInMs: null };
    const stored = await this.record(webhook, delivery, outcome);
    if (!stored) throw notFound(`There is no webhook ${webhook.id}.`);
    return toDelivery(stored);
  }

  protected async recipient(id: number): Promise<StoredWebhook | null> {
    const webhook = await this.store.get(id);
    return webhook.enabled ? webhook : null;
  }

  /** A shutdown lets the send finish: cut short and made again, it could make two tickets. */
  protected async deliver(webhook: StoredWebhook, delivery: LocalDeliveryEntity): Promise<void> {
    await this.record(webhook, delivery, await this.attempt(webhook, delivery));
    await delay(DESTINATIONS[webhook.type].gapMs, undefined, { signal: this.signal }).catch(() => undefined);
  }

  private async createTestTicket(webhook: StoredWebhook): Promise<Outcome> {
    try {
      return outcomeOfCreation(await this.trackers.open(webhook).create(contentOfNotice(TEST), newMarker()));
    } catch (error) {
      if (error instanceof TrackerError) return outcomeOfCreation(error);
      throw error;
    }
  }

  private async attempt(
    { id, type, secrets }: StoredWebhook,
    delivery: LocalDeliveryEntity,
  ): Promise<Outcome> {
    if (!secrets) return UNREADABLE;
    const { uuid, body, event, attempts } = delivery;
    const destination = DESTINATIONS[type];
    const { url = secrets.url, headers = {} } =
      destination.request?.(secrets, { id: uuid, body }, this.platform.clock.now()) ?? {};
    const about = { webhookId: id, deliveryId: uuid, test: event === 'test' };
    return outcomeOf(
      await this.send(about, { url, headers, body }),
      destination,
      attempts,
      isTracker({ type, secrets }),
    );
  }

  /** Null if the webhook was deleted meanwhile. */
  private record(
    { id: webhookId, name }: StoredWebhook,
    { id }: LocalDeliveryEntity,
    { retryInMs, isGone, ...result }: Outcome,
  ): Promise<LocalDeliveryEntity | null> {
    const { database, clock } = this.platform;
    return database.transaction(async (sql) => {
      if (isGone) {
        const after = { enabled: false };
        await sql.repository(LocalWebhookEntity).update(webhookId, after);
        await sql.repository(SubscriptionEntity).delete({ webhookId });
        await this.audit.record(
          SYSTEM,
          { action: 'webhook.update', subject: name, after, reason: result.error },
          sql,
        );
      }
      const deliveries = sql.repository(LocalDeliveryEntity);
      await pruneLog(sql, webhookId, clock);
      await deliveries.update(id, {
        ...result,
        status: result.error === null ? 'delivered' : retryInMs === null ? 'failed' : 'pending',
        attempts: () => 'attempts + 1',
        attemptedAt: clock.timestamp(),
        dueAt: retryInMs === null ? null : clock.timestamp(retryInMs),
      });
      return deliveries.findOneBy({ id });
    });
  }
}
