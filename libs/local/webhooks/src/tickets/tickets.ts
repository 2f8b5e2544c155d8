import { Injectable } from '@nestjs/common';
import { distinct } from '@trisage/collections';
import { Estate } from '@trisage/local/estate';
import { AuditLog, type Caller, isInScope } from '@trisage/local/identity';
import { rangeOf } from '@trisage/server/http';
import { invalid, notFound, Platform } from '@trisage/server/platform';
import { Any, ArrayContains, type FindOptionsWhere, IsNull, Not, Raw } from 'typeorm';
import { LocalDeliveryEntity, type StoredWebhook } from '../entities';
import { WebhookStore } from '../webhook-store';
import { TicketEntity, TicketRuleEntity } from './entities';
import { FindingKeys } from './finding-keys';
import { takes } from './ticket-batch';
import { TicketOutbox } from './ticket-outbox';
import { TicketPlanner } from './ticket-planner';
import type {
  RequestedTickets,
  Ticket,
  TicketPage,
  TicketRequest,
  TicketsQuery,
  TrackerChoice,
} from './ticket.dto';
import { TRACKERS } from './trackers';
import type { TicketContent } from './trackers/tracker';

const MOST_AT_ONCE = 100;

/** What people do with tickets. A caller that is limited to teams meets only those teams' tickets and trackers. */
@Injectable()
export class Tickets {
  constructor(
    private readonly platform: Platform,
    private readonly estate: Estate,
    private readonly store: WebhookStore,
    private readonly planner: TicketPlanner,
    private readonly outbox: TicketOutbox,
    private readonly keys: FindingKeys,
    private readonly audit: AuditLog,
  ) {}

  async trackers(caller: Caller): Promise<TrackerChoice[]> {
    return (await this.usable(caller)).map(({ id, name, type, owner }) => ({ id, name, type, owner }));
  }

  async page(caller: Caller, query: TicketsQuery): Promise<TicketPage> {
    await this.planner.whenCurrent();
    await this.outbox.whenCurrent();
    const { state, team, webhookId, findingId } = query;
    const isDetected = state === 'closed_still_detected';
    const [rows, total] = await this.platform.database.repository(TicketEntity).findAndCount({
      where: {
        ...visibleTo(caller, team),
        ...(webhookId && { webhookId }),
        ...(findingId && { findingIds: ArrayContains([findingId]) }),
        ...(state && { state: isDetected ? 'closed' : state }),
        ...(state?.startsWith('closed') && {
          openIds: Raw((ids) => `cardinality(${ids}) ${isDetected ? '>' : '='} 0`),
        }),
      },
      order: { id: 'DESC' },
      ...rangeOf(query),
    });
    return { total, tickets: await this.viewsOf(caller, rows) };
  }

  /** One ticket for each fix and team. Asking again gives the same tickets, and reopens any that were closed. */
  async request(caller: Caller, { webhookId, findingIds }: TicketRequest): Promise<RequestedTickets> {
    const webhook = (await this.usable(caller)).find(({ id }) => id === webhookId);
    if (!webhook) throw notFound(`There is no tracker ${webhookId} that is switched on.`);
    const findings = await this.estate.read(caller.scope).findings.summaries(distinct(findingIds));
    const found = new Set(findings.map(({ id }) => id));
    const missing = findingIds.find((id) => !found.has(id));
    if (missing !== undefined) throw notFound(`There is no finding ${missing}.`);
    const open = findings.filter(({ state }) => state === 'open');
    if (open.length === 0) throw invalid('findingIds', 'None of these findings is open.');
    const foreign = open.find((finding) => !takes(webhook, finding));
    if (foreign)
      throw invalid(
        'webhookId',
        `${webhook.name} is only for ${webhook.owner}, and finding ${foreign.id} is not theirs.`,
      );

    const { drafts, created } = await this.planner.change(
      webhook,
      { caller, event: 'ticket' },
      async (batch) => {
        const holders = batch.add(open);
        const count = holders.filter(({ stored }) => !stored).length;
        if (count > MOST_AT_ONCE)
          throw invalid(
            'findingIds',
            `These findings need ${count} tickets, one for each fix and team. Choose fewer, since at most ${MOST_AT_ONCE} are made at once.`,
          );
        return { drafts: holders, created: count };
      },
    );
    const { database, clock } = this.platform;
    const tickets = database.repository(TicketEntity);
    const id = Any(drafts.flatMap(({ stored }) => stored?.id ?? []));
    await tickets.update(
      { id, state: 'closed' },
      { transition: 'reopen', revision: () => 'revision + 1', dueAt: clock.timestamp() },
    );
    await this.outbox.whenSent();
    const rows = await tickets.find({ where: { id }, order: { id: 'ASC' } });
    return { total: rows.length, created, tickets: await this.viewsOf(caller, rows) };
  }

  /** Makes its next call to the tracker now. */
  async refresh(caller: Caller, id: number): Promise<Ticket> {
    const { database, clock } = this.platform;
    await this.get(caller, id);
    await database
      .repository(TicketEntity)
      .update({ id, state: Not('untracked' as const) }, { dueAt: clock.timestamp() });
    await this.outbox.whenSent();
    return this.viewOf(caller, await this.get(caller, id));
  }

  /** It stays in the tracker, and its findings can get another. */
  forget(caller: Caller, id: number): Promise<Ticket> {
    return this.planner.whileLocked(async () => {
      const ticket = await this.get(caller, id);
      const view = await this.viewOf(caller, ticket);
      await this.keys.erase(caller, ticket);
      await this.platform.database.transaction(async (sql) => {
        await sql.repository(TicketEntity).delete(id);
        await sql
          .repository(LocalDeliveryEntity)
          .delete({ id: ticket.deliveryId ?? 0, body: '', reference: IsNull() });
        await sql.repository(TicketRuleEntity).update({ webhookId: ticket.webhookId }, { generation: -1 });
        const before = { tracker: view.tracker, title: view.title };
        await this.audit.record(
          caller,
          { action: 'ticket.forget', subject: ticket.key ?? `ticket ${id}`, before },
          sql,
        );
      });
      return view;
    });
  }

  private async usable({ scope }: Caller): Promise<StoredWebhook[]> {
    return (await this.store.all()).filter(
      ({ type, enabled, owner }) =>
        enabled && type in TRACKERS && (owner === null || isInScope(scope, owner)),
    );
  }

  private async get(caller: Caller, id: number): Promise<TicketEntity> {
    const ticket = await this.platform.database
      .repository(TicketEntity)
      .findOneBy({ id, ...visibleTo(caller) });
    if (!ticket) throw notFound(`There is no ticket ${id}.`);
    return ticket;
  }

  private async viewOf(caller: Caller, ticket: TicketEntity): Promise<Ticket> {
    const [view] = await this.viewsOf(caller, [ticket]);
    if (!view) throw notFound(`There is no ticket ${ticket.id}.`);
    return view;
  }

  /** A ticket from before teams can hold several teams' findings, so its ids pass through the caller's scope. */
  private async viewsOf({ scope }: Caller, tickets: readonly TicketEntity[]): Promise<Ticket[]> {
    const webhooks = new Map((await this.store.all()).map((webhook) => [webhook.id, webhook]));
    const findings = await this.estate
      .read(scope)
      .findings.summaries(distinct(tickets.flatMap(({ findingIds }) => findingIds)));
    const states = new Map(findings.map(({ id, state }) => [id, state]));
    return tickets.map(({ id, webhookId, key, url, team, state, createdAt, checkedAt, error, ...ticket }) => {
      const content = isInScope(scope, team) ? (JSON.parse(ticket.body) as TicketContent | null) : null;
      const findingIds = ticket.findingIds.filter((one) => states.has(one));
      const webhook = webhooks.get(webhookId);
      return {
        ...{ id, webhookId, key, url, team, createdAt, checkedAt, error, findingIds },
        tracker:
          webhook && (webhook.owner === null || isInScope(scope, webhook.owner))
            ? webhook.name
            : "Another team's tracker",
        title: content?.title ?? null,
        dueAt: content?.dueAt ?? null,
        state: state === 'closed' && ticket.openIds.length > 0 ? 'closed_still_detected' : state,
        openFindings: findingIds.filter((one) => states.get(one) === 'open').length,
        nextAttemptAt: error ? ticket.dueAt : null,
      };
    });
  }
}

function visibleTo({ scope }: Caller, team?: string): FindOptionsWhere<TicketEntity> {
  const allowed = scope === 'everything' ? undefined : scope.teams;
  const teams = team === undefined ? allowed : [team].filter(() => isInScope(scope, team));
  return {
    subject: Not(IsNull()),
    ...(teams && {
      team: Raw((column) => `lower(${column}) IN (SELECT lower(unnest(CAST(:teams AS text[]))))`, { teams }),
    }),
  };
}
