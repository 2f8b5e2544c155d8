import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Callers, isAtLeast } from '@trisage/intel/access';
import { type BoardEvent, BoardListeners } from '@trisage/intel/publishing';
import { AddressGuard, Outbox, SecretBox, signedHeaders } from '@trisage/server/delivery';
import { Platform } from '@trisage/server/platform';
import { IntelDeliveryEntity, IntelWebhookEntity, urlOf } from './entities';
import { recordAttempt, recordGivingUp } from './webhook-health';
import type { DeliveryAttempt } from './webhook.dto';

/** The wait after the first failure, and after the second. */
const RETRY_DELAYS_MS = [60_000, 600_000];

/** Queues the board's events for every webhook, and signs and retries their deliveries. */
@Injectable()
export class BoardOutbox extends Outbox<IntelWebhookEntity, IntelDeliveryEntity> {
  constructor(
    platform: Platform,
    guard: AddressGuard,
    boards: BoardListeners,
    private readonly secrets: SecretBox,
    private readonly callers: Callers,
  ) {
    super(platform, guard, { entity: IntelDeliveryEntity, orderBy: 'dueAt', mostAtOnce: 32 });
    boards.add(async (transaction, event) => {
      // Without the lock, a webhook deleted at this moment would fail the board's transaction.
      await transaction.query(
        `INSERT INTO intel_delivery (webhook_id, day, body, due_at)
         SELECT id, $1, $2, $3 FROM intel_webhook WHERE status = 'active' FOR KEY SHARE`,
        [platform.clock.today(), bodyOf(event), platform.clock.now()],
      );
    });
  }

  async test(webhook: IntelWebhookEntity): Promise<DeliveryAttempt> {
    const today = this.platform.clock.today();
    // It names no CVE, so a receiver that overlooks `test` has nothing to act on.
    const body = bodyOf({ entered: [], boardDate: today }, { test: true });
    const attempt = await this.attempt(webhook, { id: randomUUID(), body }, true);
    await recordAttempt(this.platform.database, webhook.id, today, attempt);
    return attempt;
  }

  protected recipient(id: number): Promise<IntelWebhookEntity | null> {
    return this.platform.database.repository(IntelWebhookEntity).findOneBy({ id });
  }

  protected async deliver(webhook: IntelWebhookEntity, delivery: IntelDeliveryEntity): Promise<void> {
    const { database, clock } = this.platform;
    const { id, day, failedAttempts } = delivery;
    const owner = await this.callers.ofAccount(webhook.accountId);
    if (webhook.status !== 'active' || !owner || !isAtLeast(owner.tier, 'scale'))
      return void (await database.repository(IntelDeliveryEntity).delete(id));
    const attempt = await this.attempt(webhook, delivery, false);
    await database.transaction(async (sql) => {
      const deliveries = sql.repository(IntelDeliveryEntity);
      // A shutdown is not the receiver's fault, so the attempt does not count.
      if (!attempt.delivered && this.signal.aborted)
        return deliveries.update(id, { dueAt: clock.timestamp() });
      // First, so that the webhook's row is locked before the delivery's, as it is in a delete.
      await recordAttempt(sql, webhook.id, day, attempt);
      const wait = attempt.delivered ? undefined : RETRY_DELAYS_MS[failedAttempts];
      if (wait)
        return deliveries.update(
          { id, failedAttempts },
          { failedAttempts: failedAttempts + 1, dueAt: clock.timestamp(wait) },
        );
      await deliveries.delete(id);
      return attempt.delivered || recordGivingUp(sql, webhook.id, day);
    });
  }

  private async attempt(
    webhook: IntelWebhookEntity,
    { id, body }: { id: string; body: string },
    test: boolean,
  ): Promise<DeliveryAttempt> {
    const { clock, log } = this.platform;
    const now = clock.now();
    const webhookId = webhook.id;
    const [url, secret] = [urlOf(webhook, this.secrets), this.secrets.open(webhook.sealedSecret)];
    if (!url || !secret)
      log.error({ webhookId }, "A webhook's secret cannot be read. Has TRISAGE_SECRET_KEY changed?");
    const message = url && secret && { url, body, headers: signedHeaders({ id, body }, secret, now) };
    const { status, error } = message
      ? await this.send({ webhookId, deliveryId: id, test }, message, test ? undefined : this.signal)
      : { status: null, error: 'secret_unreadable' as const };
    return { delivery_id: id, at: now.toISOString(), test, delivered: !error, status_code: status, error };
  }
}

function bodyOf({ entered, boardDate }: BoardEvent, more: { test?: true } = {}): string {
  return JSON.stringify({ event: 'act.entered', cves: entered, board_date: boardDate, ...more });
}
