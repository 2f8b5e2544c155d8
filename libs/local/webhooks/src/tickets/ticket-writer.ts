import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { distinct } from '@trisage/collections';
import { Estate, type EstateReader } from '@trisage/local/estate';
import { AuditLog, type Caller, SYSTEM } from '@trisage/local/identity';
import { Platform } from '@trisage/server/platform';
import { IsNull, Not } from 'typeorm';
import { ConsoleUrl } from '../console-url';
import { NoticeOutbox } from '../delivery/notice-outbox';
import type { StoredWebhook } from '../entities';
import type { Notice } from '../webhook';
import { TicketEntity } from './entities';
import { queueTicket } from './queue-ticket';
import { type Draft, isUntracked, openOf, type TicketBatch } from './ticket-batch';
import { describeTicket, resolvedContent } from './ticket-content';
import { isTracker } from './trackers';
import type { TicketContent } from './trackers/tracker';

/** Stores the tickets of a batch that are new or whose findings have changed, and makes them due. */
@Injectable()
export class TicketWriter {
  constructor(
    private readonly platform: Platform,
    private readonly estate: Estate,
    private readonly notices: NoticeOutbox,
    private readonly audit: AuditLog,
    private readonly consoleUrl: ConsoleUrl,
  ) {}

  /** `position` is where the log of new findings stood before the batch's findings were read. */
  async save(
    batch: TicketBatch,
    cause: { caller: Caller; event: Notice['event']; position: number },
  ): Promise<void> {
    const reader = this.estate.read(SYSTEM.scope);
    // New tickets first: a finding that changes teams must not be left without one by a crash.
    const stored = batch.drafts.flatMap((draft) => (draft.stored ? { draft, ticket: draft.stored } : []));
    for (const draft of batch.drafts) draft.stored ??= await this.insert(reader, batch.webhook, draft, cause);
    for (const { draft, ticket } of stored)
      if (digestOf(draft) !== ticket.digest) await this.update(reader, draft, ticket);
  }

  private async insert(
    reader: EstateReader,
    webhook: StoredWebhook,
    draft: Draft,
    { caller, event, position }: Parameters<TicketWriter['save']>[1],
  ): Promise<TicketEntity | null> {
    const described = await describeTicket(reader, draft.findings, this.consoleUrl.get());
    if (!described) return null;
    const { content, data } = described;
    const { database, clock } = this.platform;
    const ticket = {
      ...membersOf(draft),
      webhookId: webhook.id,
      subject: draft.fix,
      team: draft.team,
      position,
      createdAt: clock.timestamp(),
    };
    return database.transaction(async (sql) => {
      const after = { tracker: webhook.name, team: draft.team, findings: draft.findings.length };
      await this.audit.record(caller, { action: 'ticket.create', subject: content.title, after }, sql);
      if (isTracker(webhook)) return queueTicket(sql, ticket, event, content);
      const { title, lines, band, link } = content;
      const notice = {
        event,
        title,
        lines: [`Open in Trisage: ${link}`, ...lines],
        urgent: band === 'ACT',
        data,
      };
      await this.notices.add(sql, webhook, notice);
      return sql
        .repository(TicketEntity)
        .save({ ...ticket, state: 'untracked' as const, body: JSON.stringify(content) });
    });
  }

  private async update(reader: EstateReader, draft: Draft, stored: TicketEntity): Promise<void> {
    const { database, clock } = this.platform;
    const members = membersOf(draft);
    if (isUntracked(draft)) {
      const [team = null, other] = distinct(draft.findings.map(({ owner }) => owner));
      await database
        .repository(TicketEntity)
        .update(stored.id, { ...members, team: other === undefined ? team : null });
      return;
    }
    const described = await describeTicket(reader, openOf(draft), this.consoleUrl.get());
    const content =
      described?.content ??
      resolvedContent(JSON.parse(stored.body) as TicketContent, draft.findings, draft.findingIds.size);
    const wasOpen = new Set(stored.openIds);
    const hasEnded = !described && wasOpen.size > 0;
    await database.transaction(async (sql) => {
      const tickets = sql.repository(TicketEntity);
      await tickets.update(stored.id, {
        ...members,
        body: JSON.stringify(content),
        revision: () => 'revision + 1',
        resolvedAt: described ? null : (stored.resolvedAt ?? clock.timestamp()),
        ...(hasEnded && { transition: 'close' as const }),
        ...(members.openIds.some((id) => !wasOpen.has(id)) && { transition: 'reopen' as const }),
      });
      // One that is failing keeps its wait.
      await tickets.update(
        { id: stored.id, error: IsNull(), state: Not('untracked' as const) },
        { dueAt: clock.timestamp() },
      );
    });
  }
}

function membersOf(draft: Draft): Pick<TicketEntity, 'findingIds' | 'openIds' | 'digest'> {
  return {
    findingIds: [...draft.findingIds],
    openIds: openOf(draft).map(({ id }) => id),
    digest: digestOf(draft),
  };
}

/** Scores are left out: they move a little every day, which is no reason to notify a ticket's watchers. */
function digestOf({ findings }: Draft): string {
  const facts = findings.map(({ id, state, band, dueAt, fixKey, fixVersion, owner, assignee }) =>
    state === 'open' ? [id, band, dueAt, fixKey, fixVersion, owner, assignee] : [id, state],
  );
  return hash('sha256', JSON.stringify(facts));
}
