import { inBatches } from '@trisage/collections';
import type { Finding, FindingView } from '@trisage/finding-model';
import type { Estate } from '@trisage/local/estate';
import { SYSTEM } from '@trisage/local/identity';
import { DESTINATIONS } from '../destinations';
import type { Notice, StoredWebhook } from '../webhook';
import { describeFinding } from './describe-finding';
import { counted, MOST_PER_BODY, type News, type NewsSource, type Span } from './news-source';
import type { TicketMaker } from './ticket-maker';

const FINDING_EVENTS = {
  'finding.entered_act': { type: 'entered_act', band: 'ACT', verb: 'entered ACT' },
  'sla.breached': { type: 'breached', band: undefined, verb: 'went overdue' },
} as const;

/** Tells of the findings that the estate's event log names and that are still open. */
export class FindingNews implements NewsSource {
  constructor(
    private readonly event: keyof typeof FINDING_EVENTS,
    private readonly estate: Estate,
    private readonly tickets: TicketMaker,
  ) {}

  end(): Promise<number> {
    return this.estate.events.end(FINDING_EVENTS[this.event].type);
  }

  async read(webhook: StoredWebhook, { after, upTo }: Span): Promise<News> {
    const { event } = this;
    const { type, band, verb } = FINDING_EVENTS[event];
    const reader = this.estate.read(SYSTEM.scope).findings;
    const findings: Finding[] = [];
    const views: FindingView[] = [];
    for await (const some of reader.batches({
      owner: webhook.owner ?? undefined,
      band,
      events: { type, after, upTo },
    })) {
      findings.push(...some);
      views.push(...(await reader.viewsOf(some)));
    }
    const { kind } = DESTINATIONS[webhook.type];
    if (kind === 'tickets') return this.tickets.forFixes(webhook.id, event, findings, views);
    views.sort((a, b) => b.score - a.score || a.id - b.id);
    const noticeOf = (some: FindingView[]): Notice => ({
      event,
      title: `${counted(some.length, 'finding')} ${verb}`,
      lines: some.map(describeFinding),
      urgent: true,
      data: { count: some.length, findings: some },
    });
    return {
      notices: [...inBatches(views, kind === 'machine' ? MOST_PER_BODY : Math.max(views.length, 1))].map(
        noticeOf,
      ),
    };
  }
}
