import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Estate } from '@trisage/local/estate';
import { Follower, Platform, type Sql } from '@trisage/server/platform';
import { Outbox } from '../delivery/outbox';
import { DESTINATIONS } from '../destinations';
import { EVENTS, type StoredWebhook } from '../webhook';
import { WebhookStore } from '../webhook-store';
import { CveNews } from './cve-news';
import { FindingNews } from './finding-news';
import type { NewsSource } from './news-source';
import { TicketMaker } from './ticket-maker';
import { TriageNews } from './triage-news';

const POLL_MS = 1_000;
/** After a message to people, more of its kind is gathered for this long. */
const QUIET_MS = 60_000;

/** Each event has a log of its own name. Critical CVEs have a second, since entering one is no sync. */
const LOGS = [...EVENTS, 'cve.entered'] as const;
type Log = (typeof LOGS)[number];
type Positions = Map<Log, number | null>;

interface Subscription {
  webhookId: number;
  event: Log;
  startedAt: number | null;
  position: number | null;
}

/**
 * Follows the logs of triage, the catalog, findings and breaches for each webhook. Its position moves in
 * the transaction that queues the messages, so each event is told once, whichever process caused it.
 */
@Injectable()
export class Announcer implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly follower: Follower;
  private readonly sources: Readonly<Record<Log, NewsSource>>;

  constructor(
    private readonly platform: Platform,
    private readonly store: WebhookStore,
    private readonly outbox: Outbox,
    triage: TriageNews,
    cves: CveNews,
    estate: Estate,
    tickets: TicketMaker,
  ) {
    this.sources = {
      'triage.state_change': triage,
      'cve.new_critical': cves.synced,
      'cve.entered': cves.entered,
      'finding.entered_act': new FindingNews('finding.entered_act', estate, tickets),
      'sla.breached': new FindingNews('sla.breached', estate, tickets),
    };
    this.follower = new Follower(platform, 'Webhooks could not be queued', () => this.pass());
  }

  onApplicationBootstrap(): void {
    this.follower.start(POLL_MS);
  }

  onModuleDestroy(): Promise<void> {
    return this.follower.stop();
  }

  whilePaused<T>(work: () => Promise<T>): Promise<T> {
    return this.platform.database.withLock('local-webhooks', work);
  }

  /** Null for a log that is in mid-change: it is then followed from the end of that change. */
  async startingPositions(): Promise<Positions> {
    const positions: Positions = new Map();
    for (const event of LOGS)
      positions.set(event, (await this.isComplete(event)) ? await this.sources[event].end() : null);
    return positions;
  }

  /** A webhook is not told later of what happens while it is off. */
  async subscribe(sql: Sql, { id, enabled, events }: StoredWebhook, starts: Positions): Promise<void> {
    const wanted = LOGS.filter(
      (log) => enabled && events.includes(log === 'cve.entered' ? 'cve.new_critical' : log),
    );
    await sql.query('DELETE FROM webhook_subscription WHERE webhook_id = $1 AND event <> ALL($2)', [
      id,
      wanted,
    ]);
    for (const event of wanted) {
      const made = await sql.query(
        'INSERT INTO webhook_subscription (webhook_id, event, started_at, position) VALUES ($1, $2, $3, $3) ON CONFLICT DO NOTHING RETURNING event',
        [id, event, starts.get(event)],
      );
      if (made.length > 0) await this.sources[event].begin?.(sql, id);
    }
  }

  private async pass(): Promise<void> {
    const listening = await this.listening();
    const ends: Positions = new Map();
    for (const event of new Set(listening.map(({ event }) => event)))
      ends.set(event, await this.sources[event].end());
    const isBehind = ({ event, position }: Subscription): boolean =>
      (ends.get(event) ?? -1) > (position ?? -1);
    if (!listening.some(isBehind)) return;
    await this.whilePaused(async () => {
      // Read again: another replica may just have done this.
      for (const subscription of (await this.listening()).filter(isBehind)) {
        const { webhookId, event } = subscription;
        await this.announce(subscription, ends.get(event) ?? 0).catch((err: unknown) =>
          this.platform.log.error(
            { err, webhookId, event },
            'A webhook could not be queued; it will be tried again',
          ),
        );
      }
    });
  }

  private async isComplete(event: Log): Promise<boolean> {
    return (await this.sources[event].isComplete?.()) ?? true;
  }

  private listening(): Promise<Subscription[]> {
    return this.platform.database.query(
      `SELECT webhook_id AS "webhookId", event, started_at AS "startedAt", position FROM webhook_subscription
       WHERE quiet_until IS NULL OR quiet_until <= $1 ORDER BY webhook_id, event`,
      [this.platform.clock.now()],
    );
  }

  private async announce(
    { webhookId, event, startedAt, position }: Subscription,
    upTo: number,
  ): Promise<void> {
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
      await sql.query(
        `UPDATE webhook_subscription SET position = $3, started_at = coalesce(started_at, $3), quiet_until = $4
         WHERE webhook_id = $1 AND event = $2`,
        [webhookId, event, end, staysQuiet ? new Date(clock.now().getTime() + QUIET_MS) : null],
      );
    });
  }
}
