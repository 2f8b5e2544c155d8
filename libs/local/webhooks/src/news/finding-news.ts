import { Injectable } from '@nestjs/common';
import { inBatches } from '@trisage/collections';
import type { Finding, FindingView } from '@trisage/finding-model';
import { findingConditions, findingsWhere, FindingViews } from '@trisage/local/findings';
import { Database, queryOne } from '@trisage/server/platform';
import { DESTINATIONS } from '../destinations';
import type { Notice, StoredWebhook } from '../webhook';
import { describeFinding } from './describe-finding';
import { counted, MOST_PER_BODY, type News, type NewsSource, type Span } from './news-source';
import { TicketMaker } from './ticket-maker';

const HAPPENINGS = { 'finding.entered_act': 'entered ACT', 'sla.breached': 'went overdue' } as const;

/** Tells of the findings that a log names and that are still open. */
@Injectable()
export class FindingNotices {
  constructor(
    private readonly database: Database,
    private readonly views: FindingViews,
    private readonly tickets: TicketMaker,
  ) {}

  /** `named` selects the ids of findings, given the placeholder of the span as a range. */
  async about(
    webhook: StoredWebhook,
    event: keyof typeof HAPPENINGS,
    { after, upTo }: Span,
    named: (range: string) => string,
  ): Promise<News> {
    const { where, values } = findingConditions({
      owner: webhook.owner ?? undefined,
      band: event === 'finding.entered_act' ? 'ACT' : undefined,
    }).given(
      [after, upTo],
      (span) => `f.id IN (${named(`id > (${span}::integer[])[1] AND id <= (${span}::integer[])[2]`)})`,
    );
    const findings: Finding[] = [];
    const views: FindingView[] = [];
    for await (const some of findingsWhere(this.database, where, values)) {
      findings.push(...some);
      views.push(...(await this.views.of(some)));
    }
    const { kind } = DESTINATIONS[webhook.type];
    if (kind === 'tickets') return this.tickets.forFixes(webhook.id, event, findings, views);
    views.sort((a, b) => b.score - a.score || a.id - b.id);
    const noticeOf = (some: FindingView[]): Notice => ({
      event,
      title: `${counted(some.length, 'finding')} ${HAPPENINGS[event]}`,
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

/** A finding enters ACT when its score rises, and also when it is found or reopened there. */
@Injectable()
export class ActNews implements NewsSource {
  constructor(
    private readonly database: Database,
    private readonly notices: FindingNotices,
  ) {}

  async end(): Promise<number> {
    const query = `SELECT coalesce((last_ids ->> 'finding_change')::integer, 0) AS id FROM ledger`;
    return (await queryOne<{ id: number }>(this.database, query)).id;
  }

  read(webhook: StoredWebhook, span: Span): Promise<News> {
    const named = (range: string): string =>
      `SELECT finding_id FROM finding_change WHERE ${range} AND type IN ('new', 'reopened', 'entered_act')`;
    return this.notices.about(webhook, 'finding.entered_act', span, named);
  }
}

@Injectable()
export class BreachNews implements NewsSource {
  constructor(
    private readonly database: Database,
    private readonly notices: FindingNotices,
  ) {}

  async end(): Promise<number> {
    return (
      await queryOne<{ id: number }>(this.database, 'SELECT coalesce(max(id), 0) AS id FROM sla_breach')
    ).id;
  }

  read(webhook: StoredWebhook, span: Span): Promise<News> {
    return this.notices.about(
      webhook,
      'sla.breached',
      span,
      (range) => `SELECT finding_id FROM sla_breach WHERE ${range}`,
    );
  }
}
