import { Injectable } from '@nestjs/common';
import { groupBy } from '@trisage/collections';
import { Estate, type EstateReader, type FindingSummary } from '@trisage/local/estate';
import { type Caller, SYSTEM } from '@trisage/local/identity';
import { Follower, Platform } from '@trisage/server/platform';
import type { StoredWebhook } from '../entities';
import type { Notice } from '../webhook';
import { WebhookStore } from '../webhook-store';
import { applyRules, ruleFor } from './apply-rules';
import { TicketEntity, TicketRuleEntity } from './entities';
import { takes, TicketBatch } from './ticket-batch';
import { TicketWriter } from './ticket-writer';
import { isTracker } from './trackers';

const POLL_MS = 2_000;
/** After a pass that took longer than this, the next waits some times as long, so that a large estate stays responsive. */
const SLOW_PASS_MS = 3_000;
const REST_FACTOR = 5;

/** Keeps the stored tickets in step with the findings and the rules. One process at a time changes them. */
@Injectable()
export class TicketPlanner extends Follower<number[]> {
  private restsUntil = 0;

  constructor(
    platform: Platform,
    private readonly estate: Estate,
    private readonly store: WebhookStore,
    private readonly writer: TicketWriter,
  ) {
    super(platform, {
      failure: 'Tickets could not be brought up to date',
      everyMs: POLL_MS,
      lock: 'local-tickets',
    });
  }

  /** Loads a webhook's tickets, lets `work` add to them, and stores the result. */
  change<T>(
    webhook: StoredWebhook,
    cause: { caller: Caller; event: Notice['event'] },
    work: (batch: TicketBatch, reader: EstateReader) => Promise<T>,
  ): Promise<T> {
    return this.whileLocked(() => this.changeLocked(webhook, cause, work));
  }

  /** An event makes no ticket for a team that has a rule, since the rule's band and cap decide. */
  async addForEvent(webhook: StoredWebhook, event: Notice['event'], ids: readonly number[]): Promise<void> {
    if (ids.length === 0) return;
    const rules = await this.rulesOf(webhook);
    await this.change(webhook, { caller: SYSTEM, event }, async (batch, reader) =>
      batch.add((await reader.findings.summaries(ids)).filter(({ owner }) => !ruleFor(rules, owner))),
    );
  }

  protected async lag(): Promise<number[] | null> {
    if (this.platform.clock.elapsedMs() < this.restsUntil) return null;
    const behind = await this.platform.database.query<{ id: number }>(
      `SELECT id FROM local_webhook w WHERE enabled AND (
         EXISTS (SELECT FROM webhook_ticket WHERE webhook_id = w.id AND subject IS NOT NULL AND generation <> $1)
         OR EXISTS (SELECT FROM ticket_rule WHERE webhook_id = w.id AND generation <> $1))`,
      [await this.estate.events.generation()],
    );
    return behind.length > 0 ? behind.map(({ id }) => id) : null;
  }

  protected async apply(webhookIds: number[]): Promise<void> {
    const { clock, log } = this.platform;
    const start = clock.elapsedMs();
    for (const webhookId of webhookIds)
      await this.catchUpWith(webhookId).catch((err: unknown) =>
        log.error({ err, webhookId }, 'Tickets could not be brought up to date; it will be tried again'),
      );
    const tookMs = clock.elapsedMs() - start;
    if (tookMs > SLOW_PASS_MS) this.restsUntil = clock.elapsedMs() + tookMs * REST_FACTOR;
  }

  private async catchUpWith(webhookId: number): Promise<void> {
    const { database } = this.platform;
    const generation = await this.estate.events.generation();
    const webhook = await this.store.get(webhookId);
    const rules = await this.rulesOf(webhook);
    await this.changeLocked(webhook, { caller: SYSTEM, event: 'ticket' }, async (batch, reader) => {
      if (rules.length > 0) await applyRules(batch, reader, rules);
    });
    await database.repository(TicketEntity).update({ webhookId }, { generation });
    await database.repository(TicketRuleEntity).update({ webhookId }, { generation });
  }

  private async changeLocked<T>(
    webhook: StoredWebhook,
    cause: { caller: Caller; event: Notice['event'] },
    work: (batch: TicketBatch, reader: EstateReader) => Promise<T>,
  ): Promise<T> {
    const position = await this.estate.events.end('entered_act');
    const reader = this.estate.read(SYSTEM.scope);
    const batch = await TicketBatch.load(this.platform, reader, webhook);
    const isTaken = (finding: FindingSummary): boolean => takes(webhook, finding);
    for (const [after, drafts] of groupBy(batch.drafts, ({ stored }) => stored?.position ?? position)) {
      if (after >= position) continue;
      const ids = await reader.findings.rankedIds({ events: { type: 'entered_act', after, upTo: position } });
      batch.addLater((await reader.findings.summaries(ids)).filter(isTaken), new Set(drafts));
    }
    const rules = await this.rulesOf(webhook);
    batch.add(batch.moved.filter(isTaken), ({ team }) => !ruleFor(rules, team));
    const result = await work(batch, reader);
    await this.writer.save(batch, { ...cause, position });
    await this.platform.database.repository(TicketEntity).update({ webhookId: webhook.id }, { position });
    return result;
  }

  private async rulesOf(webhook: StoredWebhook): Promise<TicketRuleEntity[]> {
    if (!isTracker(webhook)) return [];
    return this.platform.database.repository(TicketRuleEntity).findBy({ webhookId: webhook.id });
  }
}
