import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { lockAccount } from '@trisage/intel/access';
import { AddressGuard, SecretBox } from '@trisage/server/delivery';
import { Clock, Database, invalid, notFound, queryOne } from '@trisage/server/platform';
import { makeSecret } from '@trisage/webhook-signing';
import { actEnteredBody } from './act-entered';
import { Courier, type Target } from './courier';
import { noteAttempt } from './webhook-health';
import type {
  CreatedWebhook,
  DeletedWebhook,
  DeliveryAttempt,
  NewWebhook,
  Webhook,
  WebhookList,
} from './webhook.dto';

export const MOST_WEBHOOKS = 5;

const COLUMNS = 'id, url, status, failed_days, last_delivery, created_at';
const NO_SUCH_WEBHOOK = 'The account has no such webhook.';

/** What an account can do with its own webhooks. */
@Injectable()
export class Webhooks {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly guard: AddressGuard,
    private readonly secrets: SecretBox,
    private readonly courier: Courier,
  ) {}

  async create(accountId: number, given: NewWebhook): Promise<CreatedWebhook> {
    // A name that does not resolve yet is accepted, since every send checks it again.
    const clearance = await this.guard.check(given.url);
    if (clearance.verdict === 'refused') throw invalid('url', `url must ${clearance.reason}.`);
    const secret = given.secret ?? makeSecret();
    const webhook = await this.database.transaction(async (sql) => {
      await lockAccount(sql, accountId);
      const existing = await sql.query('SELECT id FROM intel_webhook WHERE account_id = $1', [accountId]);
      if (existing.length >= MOST_WEBHOOKS) {
        throw invalid('url', `An account can have ${MOST_WEBHOOKS} webhooks. Delete one first.`);
      }
      return queryOne<Webhook>(
        sql,
        `INSERT INTO intel_webhook (account_id, url, sealed_secret, created_at) VALUES ($1, $2, $3, $4)
         RETURNING ${COLUMNS}`,
        [accountId, clearance.url.href, this.secrets.seal(secret), this.clock.now()],
      );
    });
    return given.secret ? webhook : { ...webhook, secret };
  }

  async list(accountId: number): Promise<WebhookList> {
    const webhooks = await this.database.query<Webhook>(
      `SELECT ${COLUMNS} FROM intel_webhook WHERE account_id = $1 ORDER BY id`,
      [accountId],
    );
    return { webhooks };
  }

  async delete(accountId: number, id: number): Promise<DeletedWebhook> {
    const deleted = await this.database.query(
      'DELETE FROM intel_webhook WHERE account_id = $1 AND id = $2 RETURNING id',
      [accountId, id],
    );
    if (deleted.length === 0) throw notFound(NO_SUCH_WEBHOOK);
    return { id, deleted: true };
  }

  async test(accountId: number, id: number): Promise<DeliveryAttempt> {
    const [target] = await this.database.query<Target>(
      `SELECT id AS "webhookId", url, sealed_secret AS "sealedSecret" FROM intel_webhook
       WHERE account_id = $1 AND id = $2`,
      [accountId, id],
    );
    if (!target) throw notFound(NO_SUCH_WEBHOOK);
    const today = this.clock.today();
    // It names no CVE, so a receiver that overlooks `test` has nothing to act on.
    const body = actEnteredBody({ entered: [], boardDate: today }, { test: true });
    const attempt = await this.courier.attempt({ ...target, id: randomUUID(), body, test: true });
    await noteAttempt(this.database, id, today, attempt);
    return attempt;
  }
}
