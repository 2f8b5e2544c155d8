import { Injectable } from '@nestjs/common';
import { SecretBox } from '@trisage/server/delivery';
import { notFound, Platform, type Queryable } from '@trisage/server/platform';
import { LocalWebhookEntity, type StoredWebhook, type WebhookSettings } from './entities';
import type { WebhookSecrets } from './webhook';

@Injectable()
export class WebhookStore {
  private readonly box: SecretBox;

  constructor(private readonly platform: Platform) {
    this.box = new SecretBox(platform.secretKey);
  }

  async all(): Promise<StoredWebhook[]> {
    const rows = await this.platform.database.repository(LocalWebhookEntity).find({ order: { id: 'ASC' } });
    return rows.map((row) => this.opened(row));
  }

  async get(id: number): Promise<StoredWebhook> {
    const row = await this.platform.database.repository(LocalWebhookEntity).findOneBy({ id });
    if (!row) throw notFound(`There is no webhook ${id}.`);
    return this.opened(row);
  }

  /** Without an id, it makes a new one. */
  async save(
    sql: Queryable,
    settings: WebhookSettings & { id?: number; createdAt?: string },
    secrets: WebhookSecrets,
  ): Promise<StoredWebhook> {
    const webhooks = sql.repository(LocalWebhookEntity);
    const sealed = this.box.seal(JSON.stringify(secrets));
    const createdAt = this.platform.clock.timestamp();
    return this.opened(await webhooks.save(webhooks.create({ createdAt, ...settings, sealed })));
  }

  private opened({ sealed, ...webhook }: LocalWebhookEntity): StoredWebhook {
    return { ...webhook, secrets: JSON.parse(this.box.open(sealed) ?? 'null') as WebhookSecrets | null };
  }
}
