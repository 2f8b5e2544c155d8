import { Injectable } from '@nestjs/common';
import { AuditLog, type Caller } from '@trisage/local/identity';
import { DAY_MS } from '@trisage/rate-limiting';
import { type Page, rangeOf } from '@trisage/server/http';
import { type Clock, notFound, Platform, type Queryable } from '@trisage/server/platform';
import { LessThan } from 'typeorm';
import { LocalDeliveryEntity } from '../entities';
import { TicketEntity } from '../tickets/entities';
import type { Delivery, DeliveryPage } from '../webhook.dto';

const LOG_DAYS = 90;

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
      const ticket = await sql.repository(TicketEntity).update({ deliveryId: id }, { dueAt });
      const { affected } = await deliveries.update(
        { id, status: 'failed' },
        { status: 'pending', dueAt: ticket.affected ? null : dueAt },
      );
      if (!affected) throw notFound(`There is no failed delivery ${id}.`);
      const delivery = await deliveries.findOneByOrFail({ id });
      const after = { summary: delivery.summary };
      await this.audit.record(caller, { action: 'webhook.retry', subject: `delivery ${id}`, after }, sql);
      return toDelivery(delivery);
    });
  }
}

export async function pruneLog(sql: Queryable, webhookId: number, clock: Clock): Promise<void> {
  await sql
    .repository(LocalDeliveryEntity)
    .delete({ webhookId, createdAt: LessThan(clock.timestamp(-LOG_DAYS * DAY_MS)) });
}

export function toDelivery({ uuid, webhookId, body, dueAt, ...shown }: LocalDeliveryEntity): Delivery {
  return { ...shown, nextAttemptAt: dueAt };
}
