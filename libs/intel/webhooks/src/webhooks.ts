import { Injectable, type OnModuleInit } from '@nestjs/common';
import { lockAccount } from '@trisage/intel/access';
import { AddressGuard, SecretBox } from '@trisage/server/delivery';
import { Clock, Database, invalid, notFound } from '@trisage/server/platform';
import { makeSecret } from '@trisage/webhook-signing';
import { IsNull, Not } from 'typeorm';
import { BoardOutbox } from './board-outbox';
import { IntelWebhookEntity, urlOf } from './entities';
import type {
  CreatedWebhook,
  DeletedWebhook,
  DeliveryAttempt,
  NewWebhook,
  Webhook,
  WebhookList,
} from './webhook.dto';

export const MOST_WEBHOOKS = 5;

const NO_SUCH_WEBHOOK = 'The account has no such webhook.';

/** What an account can do with its own webhooks. */
@Injectable()
export class Webhooks implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly guard: AddressGuard,
    private readonly secrets: SecretBox,
    private readonly outbox: BoardOutbox,
  ) {}

  /** Encrypts the URLs that an earlier release, or its backup, left in plain text. */
  async onModuleInit(): Promise<void> {
    const webhooks = this.database.repository(IntelWebhookEntity);
    for (const { id, url, sealedSecret } of await webhooks.findBy({ url: Not(IsNull()) })) {
      // Sealed by a start with the wrong key, the URL would be lost once the right one is back.
      if (url && this.secrets.open(sealedSecret) !== null)
        await webhooks.update(id, { url: null, sealedUrl: this.secrets.seal(url) });
    }
  }

  async create(accountId: number, given: NewWebhook): Promise<CreatedWebhook> {
    const url = await this.guard.validate('url', given.url);
    const secret = given.secret ?? makeSecret();
    const webhook = await this.database.transaction(async (sql) => {
      await lockAccount(sql, accountId);
      const webhooks = sql.repository(IntelWebhookEntity);
      if ((await webhooks.countBy({ accountId })) >= MOST_WEBHOOKS)
        throw invalid('url', `An account can have ${MOST_WEBHOOKS} webhooks. Delete one first.`);
      const fields = {
        accountId,
        url: null,
        sealedUrl: this.secrets.seal(url),
        sealedSecret: this.secrets.seal(secret),
        createdAt: this.clock.timestamp(),
      };
      return this.toWebhook(
        await webhooks.save({ ...fields, status: 'active', failedDays: 0, lastDelivery: null }),
      );
    });
    return given.secret ? webhook : { ...webhook, secret };
  }

  async list(accountId: number): Promise<WebhookList> {
    const webhooks = this.database.repository(IntelWebhookEntity);
    const rows = await webhooks.find({ where: { accountId }, order: { id: 'ASC' } });
    return { webhooks: rows.map((row) => this.toWebhook(row)) };
  }

  async delete(accountId: number, id: number): Promise<DeletedWebhook> {
    const { affected } = await this.database.repository(IntelWebhookEntity).delete({ accountId, id });
    if (!affected) throw notFound(NO_SUCH_WEBHOOK);
    return { id, deleted: true };
  }

  async test(accountId: number, id: number): Promise<DeliveryAttempt> {
    const webhook = await this.database.repository(IntelWebhookEntity).findOneBy({ accountId, id });
    if (!webhook) throw notFound(NO_SUCH_WEBHOOK);
    return this.outbox.test(webhook);
  }

  private toWebhook(row: IntelWebhookEntity): Webhook {
    const { id, status, failedDays, lastDelivery, createdAt } = row;
    const url = urlOf(row, this.secrets) ?? '';
    return { id, url, status, failed_days: failedDays, last_delivery: lastDelivery, created_at: createdAt };
  }
}
