import { Injectable } from '@nestjs/common';
import { AuditLog, type Caller } from '@trisage/local/identity';
import { type Page, rangeOf } from '@trisage/server/http';
import { notFound, Platform } from '@trisage/server/platform';
import { LocalDeliveryEntity } from '../entities';
import type { Delivery, DeliveryPage } from '../webhook.dto';

@Injectable()
export class DeliveryLog {
  constructor(
    private readonly platform: Platform,
    private readonly audit: AuditLog,
  ) {}

  async page(webhookId: number, page: Page): Promise<DeliveryPage> {
    const [rows, total] = await this.platform.database
      .repository(LocalDeliveryEntity)
      .findAndCount({ where: { webhookId }, order: { id: 'DESC' }, ...rangeOf(page) });
    return { total, deliveries: rows.map(toDelivery) };
  }

  retry(caller: Caller, id: number): Promise<Delivery> {
    return this.platform.database.transaction(async (sql) => {
      const deliveries = sql.repository(LocalDeliveryEntity);
      const dueAt = this.platform.clock.timestamp();
      const { affected } = await deliveries.update({ id, status: 'failed' }, { status: 'pending', dueAt });
      if (!affected) throw notFound(`There is no failed delivery ${id}.`);
      const delivery = await deliveries.findOneByOrFail({ id });
      const after = { summary: delivery.summary };
      await this.audit.record(caller, { action: 'webhook.retry', subject: `delivery ${id}`, after }, sql);
      return toDelivery(delivery);
    });
  }
}

export function toDelivery({ uuid, webhookId, body, dueAt, ...shown }: LocalDeliveryEntity): Delivery {
  return { ...shown, nextAttemptAt: dueAt };
}
