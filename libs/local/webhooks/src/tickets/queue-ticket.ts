import { randomBytes } from 'node:crypto';
import type { Queryable } from '@trisage/server/platform';
import { shortened } from '../destinations/destination';
import { LocalDeliveryEntity } from '../entities';
import type { Notice } from '../webhook';
import { TicketEntity } from './entities';
import type { TicketContent } from './trackers/tracker';

/** One word, so that every tracker's search finds it whole. */
export function newMarker(): string {
  return `trisage${randomBytes(12).toString('hex')}`;
}

export function contentOfNotice({ title, lines, urgent }: Notice): TicketContent {
  return { title, lines, band: urgent ? 'ACT' : 'ATTEND', dueAt: null, link: null, resolution: null };
}

/** Stores a ticket that is still to be created. Its entry in the log has no due time, since the ticket has. */
export async function queueTicket(
  sql: Queryable,
  ticket: Partial<TicketEntity> & { webhookId: number; createdAt: string },
  event: Notice['event'],
  content: TicketContent,
): Promise<TicketEntity> {
  const { webhookId, createdAt } = ticket;
  const summary = shortened(content.title, 200);
  const delivery = await sql
    .repository(LocalDeliveryEntity)
    .save({ webhookId, event, summary, body: '', createdAt });
  return sql.repository(TicketEntity).save({
    findingIds: [],
    ...ticket,
    deliveryId: delivery.id,
    state: 'pending' as const,
    marker: newMarker(),
    revision: 1,
    body: JSON.stringify(content),
    dueAt: createdAt,
  });
}
