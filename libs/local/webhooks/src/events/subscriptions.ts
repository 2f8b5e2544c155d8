import { Injectable } from '@nestjs/common';
import { Estate } from '@trisage/local/estate';
import { Follower, Platform, type Queryable } from '@trisage/server/platform';
import { Any, IsNull, LessThanOrEqual, Not, Or } from 'typeorm';
import { NoticeOutbox } from '../delivery/notice-outbox';
import { DESTINATIONS } from '../destinations';
import { type StoredWebhook, SubscriptionEntity } from '../entities';
import { TicketPlanner } from '../tickets/ticket-planner';
import { EVENTS } from '../webhook';
import { WebhookStore } from '../webhook-store';
import { CveEvents } from './cve-events';
import type { EventFeed } from './event-feed';
import { ExploitedProductEvents } from './exploited-product-events';
import { FindingEvents } from './finding-events';
import { RequestEvents } from './request-events';
import { TriageEvents } from './triage-events';

const POLL_MS = 1_000;
/** After a message to people, more of its kind is gathered for this long. */
const QUIET_MS = 60_000;

const LOGS = [...EVENTS, 'cve.entered'] as const;
type Log = SubscriptionEntity['event'];
type Positions = Map<Log, number | null>;
type Lag = SubscriptionEntity & { upTo: number };

/**
 * Follows the logs of triage, the catalog, findings and breaches for each webhook. Its position moves in
 * the transaction that queues the messages, so each event is sent once, whichever process caused it.
 */
@Injectable()
export class Subscriptions extends Follower<Lag[]> {
  private readonly sources: Readonly<Record<Log, EventFeed>>;

  constructor(
    platform: Platform,
    private readonly store: WebhookStore,
    private readonly outbox: NoticeOutbox,
    triage: TriageEvents,
    cves: CveEvents,
    requests: RequestEvents,
    estate: Estate,
    tickets: TicketPlanner,
  ) {
    super(platform, { failure: 'Webhooks could not be queued', everyMs: POLL_MS, lock: 'local-webhooks' });
    this.sources = {
      'triage.state_change': triage,
      'exception.requested': requests,
      'cve.new_critical': cves.synced,
      'cve.entered': cves.entered,
      'finding.entered_act': new FindingEvents('finding.entered_act', estate, tickets),
      'cve.possibly_affected': new ExploitedProductEvents(estate),
      'sla.breached': new FindingEvents('sla.breached', estate, tickets),
    };
  }

  /** Null for a log that is in mid-change: it is then followed from the end of that change. */
  async startingPositions(): Promise<Positions> {
    const positions: Positions = new Map();
    for (const event of LOGS)
      positions.set(event, (await this.isComplete(event)) ? await this.sources[event].end() : null);
    return positions;
  }

  /** A webhook is not told later of what happens while it is off. */
  async subscribe(sql: Queryable, { id, enabled, events }: StoredWebhook, starts: Positions): Promise<void> {
    const wanted = LOGS.filter(
      (log) => enabled && events.includes(log === 'cve.entered' ? 'cve.new_critical' : log),
    );
    const subscriptions = sql.repository(SubscriptionEntity);
    await subscriptions.delete({ webhookId: id, event: Not(Any(wanted)) });
    for (const event of wanted) {
      if (await subscriptions.existsBy({ webhookId: id, event })) continue;
      const position = starts.get(event);
      await subscriptions.insert({ webhookId: id, event, startedAt: position, position });
      await this.sources[event].begin?.(sql, id);
    }
  }

  protected async lag(): Promise<Lag[] | null> {
    const listening = await this.platform.database.repository(SubscriptionEntity).find({
      where: { quietUntil: Or(IsNull(), LessThanOrEqual(this.platform.clock.timestamp())) },
      order: { webhookId: 'ASC', event: 'ASC' },
    });
    const ends: Positions = new Map();
    for (const { event } of listening) if (!ends.has(event)) ends.set(event, await this.sources[event].end());
    const behind = listening
      .map((subscription) => ({ ...subscription, upTo: ends.get(subscription.event) ?? -1 }))
      .filter(({ position, upTo }) => upTo > (position ?? -1));
    return behind.length > 0 ? behind : null;
  }

  protected async apply(behind: Lag[]): Promise<void> {
    for (const lag of behind)
      await this.enqueue(lag).catch((err: unknown) => {
        const { webhookId, event } = lag;
        this.platform.log.error(
          { err, webhookId, event },
          'A webhook could not be queued; it will be tried again',
        );
      });
  }

  private async isComplete(event: Log): Promise<boolean> {
    return (await this.sources[event].isComplete?.()) ?? true;
  }

  private async enqueue({ webhookId, event, startedAt, position, upTo }: Lag): Promise<void> {
    const { database, clock } = this.platform;
    const source = this.sources[event];
    if (!(await this.isComplete(event))) return;
    const webhook = await this.store.get(webhookId);
    // Its beginning may have moved on since `upTo` was read.
    const end = position === null ? ((await source.end()) ?? upTo) : upTo;
    const { notices, remember } =
      startedAt === null || position === null
        ? { notices: [], remember: undefined }
        : await source.read(webhook, { startedAt, after: position, upTo });
    const staysQuiet = notices.length > 0 && DESTINATIONS[webhook.type].kind !== 'machine';
    await database.transaction(async (sql) => {
      for (const notice of notices) await this.outbox.add(sql, webhook, notice);
      await remember?.(sql);
      const quietUntil = staysQuiet ? clock.timestamp(QUIET_MS) : null;
      await sql
        .repository(SubscriptionEntity)
        .update({ webhookId, event }, { position: end, startedAt: startedAt ?? end, quietUntil });
    });
  }
}
