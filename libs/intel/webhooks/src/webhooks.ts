import { Injectable } from '@nestjs/common';
import { lockAccount } from '@trisage/intel/access';
import { AddressGuard, SecretBox } from '@trisage/server/delivery';
import { Clock, Database, invalid, notFound } from '@trisage/server/platform';
import { makeSecret } from '@trisage/webhook-signing';
import { BoardOutbox } from './board-outbox';
import { IntelWebhookEntity } from './entities';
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
export class Webhooks {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly guard: AddressGuard,
    private readonly secrets: SecretBox,
    private readonly outbox: BoardOutbox,
  ) {}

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
        url,
        sealedSecret: this.secrets.seal(secret),
        createdAt: this.clock.timestamp(),
      };
      return toWebhook(
        await webhooks.save({ ...fields, status: 'active', failedDays: 0, lastDelivery: null }),
      );
    });
    return given.secret ? webhook : { ...webhook, secret };
  }

  async list(accountId: number): Promise<WebhookList> {
    const webhooks = this.database.repository(IntelWebhookEntity);
    return { webhooks: (await webhooks.find({ where: { accountId }, order: { id: 'ASC' } })).map(toWebhook) };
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
}

function toWebhook({ id, url, status, failedDays, lastDelivery, createdAt }: IntelWebhookEntity): Webhook {
  return { id, url, status, failed_days: failedDays, last_delivery: lastDelivery, created_at: createdAt };
}
