import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Platform } from '@trisage/server/platform';
import { IsNull } from 'typeorm';
import { pruneLog } from '../delivery/delivery-log';
import { DESTINATIONS } from '../destinations';
import { LocalDeliveryEntity, type StoredWebhook } from '../entities';
import { TicketEntity } from './entities';
import { FindingKeys } from './finding-keys';
import { TrackerClients } from './tracker-clients';
import { apiUrlOf } from './trackers';
import { type RemoteTicket, type TicketContent, type Tracker, TrackerError } from './trackers/tracker';

/** A request whose answer was lost may still be running, and Jira's search lags behind its writes. */
const SETTLE_MS = 300_000;
const GONE = [404, 410];

/** Brings one ticket in its tracker in line with the stored one. Every step can be repeated without harm. */
@Injectable()
export class TicketSync {
  constructor(
    private readonly platform: Platform,
    private readonly clients: TrackerClients,
    private readonly keys: FindingKeys,
  ) {}

  /** Returns false if the ticket is missing from the tracker, so that what it should say is still unsent. */
  async run(webhook: StoredWebhook, ticket: TicketEntity): Promise<boolean> {
    const tracker = this.clients.open(webhook);
    const site = hash('sha256', apiUrlOf(webhook.secrets?.url ?? ''));
    if (ticket.remoteId === null) {
      const { remote, isCurrent } = await this.createOnce(tracker, ticket, site);
      if (!remote) return true;
      await this.recordCreation(ticket, remote);
      await this.platform.clock.sleep(DESTINATIONS[webhook.type].gapMs);
      if (isCurrent || ticket.subject === null) return true;
      return this.push(tracker, ticket, remote);
    }
    if (ticket.key && ticket.revision !== ticket.sentRevision) await this.keys.write(ticket, ticket.key);
    const remote = await tracker.read(ticket.remoteId).catch((error: unknown) => {
      if (error instanceof TrackerError && GONE.includes(error.details.status ?? 0)) return null;
      throw error;
    });
    // Under another URL, the same id may be somebody else's ticket.
    if (!remote || (ticket.site !== site && !remote.text.includes(ticket.marker ?? site))) {
      await this.store(ticket, { state: 'missing', checkedAt: this.platform.clock.timestamp() });
      return false;
    }
    if (remote.key !== ticket.key) await this.keys.write(ticket, remote.key);
    await this.store(ticket, this.stateOf(remote));
    return this.push(tracker, ticket, remote);
  }

  /** No tracker takes an idempotency key, so each request is recorded first, and a lost answer leads to a search. */
  private async createOnce(
    tracker: Tracker,
    ticket: TicketEntity,
    site: string,
  ): Promise<{ remote: RemoteTicket | null; isCurrent?: boolean }> {
    const { database, clock } = this.platform;
    const { id, sentAt, createdAt } = ticket;
    const marker = ticket.marker ?? '';
    const tickets = database.repository(TicketEntity);
    if (sentAt) {
      const remote = await tracker.find(marker, createdAt ?? sentAt);
      if (remote) return { remote };
      if (sentAt > clock.timestamp(-SETTLE_MS))
        throw new TrackerError(
          'The tracker may have made the ticket. Trisage looks again before it sends another.',
        );
    }
    if (ticket.subject !== null && ticket.openIds.length === 0) {
      await database.transaction(async (sql) => {
        const { affected } = await sql.repository(TicketEntity).delete({ id, revision: ticket.revision });
        if (affected && ticket.deliveryId)
          await sql.repository(LocalDeliveryEntity).delete(ticket.deliveryId);
      });
      return { remote: null };
    }
    // Only one process can win this, even if the lock was lost with its connection.
    const claim = await tickets.update(
      { id, remoteId: IsNull(), sentAt: sentAt ?? IsNull() },
      { sentAt: clock.timestamp(), site },
    );
    if (!claim.affected) throw new TrackerError('Another process is creating the ticket.');
    try {
      return { remote: await tracker.create(contentOf(ticket), marker), isCurrent: true };
    } catch (error) {
      if (error instanceof TrackerError && error.details.hadNoEffect) await tickets.update(id, { sentAt });
      throw error;
    }
  }

  private async recordCreation(ticket: TicketEntity, remote: RemoteTicket): Promise<void> {
    const { database, clock } = this.platform;
    await database.transaction(async (sql) => {
      await sql.repository(TicketEntity).update(ticket.id, { ...this.stateOf(remote), remoteId: remote.id });
      await pruneLog(sql, ticket.webhookId, clock);
      await sql.repository(LocalDeliveryEntity).update(
        { id: ticket.deliveryId ?? 0 },
        {
          status: 'delivered',
          reference: remote.key,
          error: null,
          statusCode: null,
          attempts: () => 'attempts + 1',
          attemptedAt: clock.timestamp(),
        },
      );
    });
    await this.keys.write(ticket, remote.key);
  }

  /** A closed ticket often cannot be edited, so the text is written while it is open. */
  private async push(tracker: Tracker, ticket: TicketEntity, { id, isClosed }: RemoteTicket): Promise<true> {
    const { transition, revision, sentRevision } = ticket;
    const content = contentOf(ticket);
    if (isClosed && transition !== 'reopen') return true;
    if (isClosed) await tracker.reopen(id).then(() => this.confirm(tracker, ticket, id, 'open'));
    let refusal: TrackerError | undefined;
    if (revision !== sentRevision)
      await tracker.update(id, content, ticket.marker ?? '').catch((error: unknown) => {
        // An account that may not edit a ticket may still close it.
        if (!(error instanceof TrackerError && error.details.isRefusal)) throw error;
        refusal = error;
      });
    if (transition === 'close')
      await tracker.close(id, content).then(() => this.confirm(tracker, ticket, id, 'closed'));
    else if (refusal) throw refusal;
    return true;
  }

  /** A tracker can answer 200 and ignore a change that its rules forbid. */
  private async confirm(
    tracker: Tracker,
    ticket: TicketEntity,
    id: string,
    wanted: 'open' | 'closed',
  ): Promise<void> {
    const found = this.stateOf(await tracker.read(id));
    await this.store(ticket, found);
    if (found.state !== wanted)
      throw new TrackerError(`The tracker took the request, but the ticket is still ${found.state}.`, {
        isRefusal: true,
      });
  }

  private stateOf({
    key,
    url,
    isClosed,
  }: RemoteTicket): Pick<TicketEntity, 'key' | 'url' | 'state' | 'checkedAt'> {
    return { key, url, state: isClosed ? 'closed' : 'open', checkedAt: this.platform.clock.timestamp() };
  }

  private async store({ id }: TicketEntity, changes: Partial<TicketEntity>): Promise<void> {
    await this.platform.database.repository(TicketEntity).update(id, changes);
  }
}

function contentOf({ body }: TicketEntity): TicketContent {
  return JSON.parse(body) as TicketContent;
}
