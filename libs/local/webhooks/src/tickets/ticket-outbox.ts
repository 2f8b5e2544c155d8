import { Injectable } from '@nestjs/common';
import { AddressGuard, Outbox } from '@trisage/server/delivery';
import { Platform } from '@trisage/server/platform';
import { IsNull, LessThan, Not } from 'typeorm';
import { LocalDeliveryEntity, type StoredWebhook } from '../entities';
import { WebhookStore } from '../webhook-store';
import { TicketEntity } from './entities';
import { TicketSync } from './ticket-sync';
import { isTracker } from './trackers';
import { TrackerError } from './trackers/tracker';

const MINUTE_MS = 60_000;
/** The wait after each failure. A ticket is never given up. */
const RETRY_MINUTES = [1, 5, 15];
const LAST_RETRY_MINUTES = 60;
const REFUSED_MINUTES = 360;
const POLL_MINUTES = 15;
/** With many tickets, polling slows down to stay within a tracker's quota. */
const POLLS_PER_HOUR = 1_000;

/** Takes each ticket to its tracker when it is due: because it changed, to try again, or to poll its state. */
@Injectable()
export class TicketOutbox extends Outbox<StoredWebhook, TicketEntity> {
  constructor(
    platform: Platform,
    guard: AddressGuard,
    private readonly store: WebhookStore,
    private readonly sync: TicketSync,
  ) {
    super(platform, guard, { entity: TicketEntity, orderBy: 'id', mostAtOnce: Infinity });
  }

  protected async recipient(id: number): Promise<StoredWebhook | null> {
    const webhook = await this.store.get(id);
    return webhook.enabled && (isTracker(webhook) || !webhook.secrets) ? webhook : null;
  }

  /** The lock, because a ticket's several calls can outlast its claim. */
  protected deliver(webhook: StoredWebhook, { id }: TicketEntity): Promise<void> {
    const { database } = this.platform;
    return database.withLock(`local-tracker-${webhook.id}`, async () => {
      const ticket = await database.repository(TicketEntity).findOneBy({ id });
      if (!ticket) return;
      try {
        await this.succeed(ticket, await this.sync.run(webhook, ticket));
      } catch (error) {
        if (!(error instanceof TrackerError)) throw error;
        await this.fail(ticket, error);
      }
    });
  }

  private async succeed(
    { id, webhookId, revision, openIds, subject }: TicketEntity,
    wasSent: boolean,
  ): Promise<void> {
    const { database, clock } = this.platform;
    await database.transaction(async (sql) => {
      const tickets = sql.repository(TicketEntity);
      const polled = await tickets.countBy({ webhookId, dueAt: Not(IsNull()) });
      const pollMs = Math.max(POLL_MINUTES, (60 * polled) / POLLS_PER_HOUR) * MINUTE_MS;
      const isFollowed =
        openIds.length > 0 || (subject !== null && (await tickets.existsBy({ id, state: 'open' })));
      // If it changed meanwhile, only this first update applies, and it is due again.
      await tickets.update(id, { error: null, failures: 0, dueAt: clock.timestamp() });
      await tickets.update(
        { id, revision },
        {
          dueAt: isFollowed ? clock.timestamp(pollMs) : null,
          ...(wasSent && { sentRevision: revision, transition: null }),
        },
      );
    });
  }

  private async fail(
    { id, webhookId, deliveryId, failures }: TicketEntity,
    { message, details }: TrackerError,
  ): Promise<void> {
    const { database, clock } = this.platform;
    const { status = null, isRefusal, retryAfterMs, reason } = details;
    const minutes = isRefusal ? REFUSED_MINUTES : (RETRY_MINUTES[failures] ?? LAST_RETRY_MINUTES);
    const dueAt = clock.timestamp(retryAfterMs ?? minutes * MINUTE_MS);
    await database.transaction(async (sql) => {
      const tickets = sql.repository(TicketEntity);
      await tickets.update(id, { error: message, failures: failures + 1, dueAt });
      // A rate limit is the account's, so the other tickets wait too.
      if (retryAfterMs) await tickets.update({ webhookId, dueAt: LessThan(dueAt) }, { dueAt });
      await sql.repository(LocalDeliveryEntity).update(
        { id: deliveryId ?? 0, reference: IsNull() },
        {
          status: isRefusal ? 'failed' : 'pending',
          statusCode: status,
          error: reason ? `It was not delivered: ${reason}.` : message,
          attempts: () => 'attempts + 1',
          attemptedAt: clock.timestamp(),
        },
      );
    });
  }
}
