import type { FindingView } from '@trisage/finding-model';
import type { Estate } from '@trisage/local/estate';
import { SYSTEM } from '@trisage/local/identity';
import { DESTINATIONS } from '../destinations';
import type { StoredWebhook } from '../entities';
import type { TicketPlanner } from '../tickets/ticket-planner';
import type { Notice } from '../webhook';
import { describeFinding } from './describe-finding';
import { counted, type EventBatch, type EventFeed, noticesOf, type Span } from './event-feed';

const FINDING_EVENTS = {
  'finding.entered_act': { type: 'entered_act', band: 'ACT', verb: 'entered ACT' },
  'sla.breached': { type: 'breached', band: undefined, verb: 'went overdue' },
} as const;

/** Tells of the findings that the estate's event log names and that are still open. */
export class FindingEvents implements EventFeed {
  constructor(
    private readonly event: keyof typeof FINDING_EVENTS,
    private readonly estate: Estate,
    private readonly tickets: TicketPlanner,
  ) {}

  end(): Promise<number> {
    return this.estate.events.end(FINDING_EVENTS[this.event].type);
  }

  async read(webhook: StoredWebhook, { after, upTo }: Span): Promise<EventBatch> {
    const { event } = this;
    const { type, band, verb } = FINDING_EVENTS[event];
    const reader = this.estate.read(SYSTEM.scope).findings;
    const filter = { owner: webhook.owner ?? undefined, band, events: { type, after, upTo } };
    if (DESTINATIONS[webhook.type].kind === 'tickets') {
      // Should this stretch of the log be read again, its findings have their tickets already.
      await this.tickets.addForEvent(webhook, event, await reader.rankedIds(filter));
      return { notices: [] };
    }
    const views: FindingView[] = [];
    for await (const some of reader.batches(filter)) views.push(...(await reader.viewsOf(some)));
    views.sort((a, b) => b.score - a.score || a.id - b.id);
    const noticeOf = (some: FindingView[]): Notice => ({
      event,
      title: `${counted(some.length, 'finding')} ${verb}`,
      lines: some.map(describeFinding),
      urgent: true,
      data: { count: some.length, findings: some },
    });
    return { notices: noticesOf(webhook, views, noticeOf) };
  }
}
