import { Injectable } from '@nestjs/common';
import { AuditLog, type Caller, SYSTEM } from '@trisage/local/identity';
import { SEND_TIMEOUT_MS } from '@trisage/server/delivery';
import { type Page, windowOf } from '@trisage/server/http';
import { Clock, Database, notFound, queryOne, type Sql } from '@trisage/server/platform';
import { DESTINATIONS } from '../destinations';
import { shortened } from '../destinations/destination';
import type { Notice, StoredWebhook } from '../webhook';
import type { Delivery, DeliveryPage } from '../webhook.dto';
import type { Outcome } from './outcome';

/** Outlasts a look-up and a send, so only a sender that has died loses it. */
const LEASE_MS = 3 * SEND_TIMEOUT_MS;
const LOG_DAYS = 90;

export interface Claim {
  id: number;
  uuid: string;
  body: string;
  attempts: number;
}

const CLAIM = 'id, uuid, body, attempts';
const SHOWN = `id, event, summary, status, attempts, created_at AS "createdAt", attempted_at AS "attemptedAt",
  due_at AS "nextAttemptAt", status_code AS "statusCode", error, reference`;

/** The deliveries to be made, and those that were. A claim only puts one off, so a killed process loses none. */
@Injectable()
export class Outbox {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly audit: AuditLog,
  ) {}

  /** A test is claimed at once by whoever adds it. */
  add(sql: Sql, webhook: StoredWebhook, notice: Notice): Promise<Claim> {
    const now = this.clock.now();
    const body = JSON.stringify(DESTINATIONS[webhook.type].body(notice, webhook, now));
    return queryOne(
      sql,
      `INSERT INTO local_delivery (webhook_id, event, summary, body, created_at, due_at) VALUES ($1, $2, $3, $4, $5, $6) RETURNING ${CLAIM}`,
      [
        webhook.id,
        notice.event,
        shortened(notice.title, 200),
        body,
        now,
        notice.event === 'test' ? this.after(LEASE_MS) : now,
      ],
    );
  }

  async webhooksWithDue(): Promise<number[]> {
    const rows = await this.database.query<{ id: number }>(
      `SELECT id FROM local_webhook WHERE enabled AND id IN (SELECT webhook_id FROM local_delivery WHERE due_at <= $1)`,
      [this.clock.now()],
    );
    return rows.map(({ id }) => id);
  }

  async claimNext(webhookId: number): Promise<Claim | undefined> {
    const [claim] = await this.database.query<Claim>(
      `UPDATE local_delivery SET due_at = $3 WHERE id = (
         SELECT id FROM local_delivery WHERE webhook_id = $1 AND due_at <= $2 ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED)
       RETURNING ${CLAIM}`,
      [webhookId, this.clock.now(), this.after(LEASE_MS)],
    );
    return claim;
  }

  /** Undefined if the webhook was deleted meanwhile. */
  settle({ id }: Claim, webhook: StoredWebhook, outcome: Outcome): Promise<Delivery | undefined> {
    const { statusCode, error, reference, retryInMs, isGone } = outcome;
    const status = error === null ? 'delivered' : retryInMs === null ? 'failed' : 'pending';
    return this.database.transaction(async (sql) => {
      if (isGone) {
        await sql.query('UPDATE local_webhook SET enabled = false WHERE id = $1', [webhook.id]);
        await sql.query('DELETE FROM webhook_subscription WHERE webhook_id = $1', [webhook.id]);
        await this.audit.record(
          SYSTEM,
          { action: 'webhook.update', subject: webhook.name, after: { enabled: false }, reason: error },
          sql,
        );
      }
      await sql.query('DELETE FROM local_delivery WHERE webhook_id = $1 AND created_at < $2', [
        webhook.id,
        this.after(-LOG_DAYS * 86_400_000),
      ]);
      const [delivery] = await sql.query<Delivery>(
        `UPDATE local_delivery SET attempts = attempts + 1, (status, attempted_at, due_at, status_code, error, reference) = ($2, $3, $4, $5, $6, $7)
         WHERE id = $1 RETURNING ${SHOWN}`,
        [id, status, this.clock.now(), retryInMs && this.after(retryInMs), statusCode, error, reference],
      );
      return delivery;
    });
  }

  retry(caller: Caller, id: number): Promise<Delivery> {
    return this.database.transaction(async (sql) => {
      const [delivery] = await sql.query<Delivery>(
        `UPDATE local_delivery SET status = 'pending', due_at = $2 WHERE id = $1 AND status = 'failed' RETURNING ${SHOWN}`,
        [id, this.clock.now()],
      );
      if (!delivery) throw notFound(`There is no failed delivery ${id}.`);
      const { summary } = delivery;
      await this.audit.record(
        caller,
        { action: 'webhook.retry', subject: `delivery ${id}`, after: { summary } },
        sql,
      );
      return delivery;
    });
  }

  async log(webhookId: number, page: Page): Promise<DeliveryPage> {
    const own = 'FROM local_delivery WHERE webhook_id = $1';
    const { total } = await queryOne<{ total: number }>(this.database, `SELECT count(*) AS total ${own}`, [
      webhookId,
    ]);
    return {
      total,
      deliveries: await this.database.query(`SELECT ${SHOWN} ${own} ORDER BY id DESC ${windowOf(page)}`, [
        webhookId,
      ]),
    };
  }

  private after(ms: number): Date {
    return new Date(this.clock.now().getTime() + ms);
  }
}
