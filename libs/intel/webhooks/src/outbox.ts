import { Injectable } from '@nestjs/common';
import type { Day } from '@trisage/cve-model';
import { SEND_TIMEOUT_MS } from '@trisage/server/delivery';
import { Clock, Database, type Sql } from '@trisage/server/platform';
import type { Delivery } from './courier';
import { noteAttempt, noteGivingUp } from './webhook-health';
import type { DeliveryAttempt, Webhook } from './webhook.dto';

/** The wait after the first failure, and after the second. */
const RETRY_DELAYS_MS = [60_000, 600_000];
/** Outlasts a look-up and a send, so only a sender that has died loses it. */
const LEASE_MS = 3 * SEND_TIMEOUT_MS;

export interface Claim extends Delivery {
  accountId: number;
  status: Webhook['status'];
  day: Day;
  failedAttempts: number;
}

/**
 * The deliveries still to be made. A claim only puts off a delivery's due time, and an attempt counts
 * only once its outcome is stored, so a process killed at any moment loses neither.
 */
@Injectable()
export class Outbox {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  async addForAll(transaction: Sql, body: string): Promise<void> {
    // Without the lock, a webhook deleted at this moment would fail the caller's transaction.
    await transaction.query(
      `INSERT INTO intel_delivery (webhook_id, day, body, due_at)
       SELECT id, $1, $2, $3 FROM intel_webhook WHERE status = 'active' FOR KEY SHARE`,
      [this.clock.today(), body, this.clock.now()],
    );
  }

  claimDue(most: number): Promise<Claim[]> {
    return this.database.query<Claim>(
      `WITH due AS MATERIALIZED (
         SELECT id FROM intel_delivery WHERE due_at <= $1 ORDER BY due_at LIMIT $3 FOR UPDATE SKIP LOCKED)
       UPDATE intel_delivery d SET due_at = $2 FROM due, intel_webhook w WHERE d.id = due.id AND w.id = d.webhook_id
       RETURNING d.id, d.body, d.day, d.failed_attempts AS "failedAttempts", w.id AS "webhookId", w.url,
         w.status, w.sealed_secret AS "sealedSecret", w.account_id AS "accountId"`,
      [this.clock.now(), this.after(LEASE_MS), most],
    );
  }

  settle({ id, webhookId, day, failedAttempts }: Claim, attempt: DeliveryAttempt): Promise<void> {
    return this.database.transaction(async (sql) => {
      // First, so that the webhook's row is locked before the delivery's, as it is in a delete.
      await noteAttempt(sql, webhookId, day, attempt);
      const wait = RETRY_DELAYS_MS[failedAttempts];
      if (attempt.delivered || wait === undefined) {
        await this.remove(id, sql);
        if (!attempt.delivered) await noteGivingUp(sql, webhookId, day);
        return;
      }
      await sql.query(
        'UPDATE intel_delivery SET failed_attempts = $2 + 1, due_at = $3 WHERE id = $1 AND failed_attempts = $2',
        [id, failedAttempts, this.after(wait)],
      );
    });
  }

  /** Makes a claimed delivery due again, with no attempt counted. */
  async release(id: string): Promise<void> {
    await this.database.query('UPDATE intel_delivery SET due_at = $2 WHERE id = $1', [id, this.clock.now()]);
  }

  async remove(id: string, sql: Sql = this.database): Promise<void> {
    await sql.query('DELETE FROM intel_delivery WHERE id = $1', [id]);
  }

  private after(ms: number): Date {
    return new Date(this.clock.now().getTime() + ms);
  }
}
