import { Injectable } from '@nestjs/common';
import { Estate } from '@trisage/local/estate';
import { type StateChange, TriageLog } from '@trisage/local/triage';
import type { StoredWebhook } from '../entities';
import type { Notice } from '../webhook';
import { counted, type EventBatch, type EventFeed, noticesOf, type Span } from './event-feed';
import { ownedCves } from './owned-cves';

@Injectable()
export class TriageEvents implements EventFeed {
  constructor(
    private readonly log: TriageLog,
    private readonly estate: Estate,
  ) {}

  end(): Promise<number> {
    return this.log.end();
  }

  async read(webhook: StoredWebhook, { after, upTo }: Span): Promise<EventBatch> {
    const { owner } = webhook;
    const all = await this.log.between(after, upTo);
    const isOwned = await ownedCves(
      this.estate,
      owner,
      all.map(({ cveId }) => cveId),
    );
    const moves = all.filter(
      ({ cveId, assignee }) => isOwned(cveId) || assignee?.toLowerCase() === owner?.toLowerCase(),
    );
    return { notices: noticesOf(webhook, moves, noticeOf, 1) };
  }
}

function noticeOf(moves: StateChange[]): Notice {
  const [only] = moves.length === 1 ? moves : [];
  return {
    event: 'triage.state_change',
    title: only
      ? `Triage: ${only.cveId} is now ${only.state}`
      : `Triage: ${counted(moves.length, 'change')} of state`,
    lines: moves.map(
      ({ cveId, previousState, state, actor }) => `${cveId}: ${previousState} → ${state}, by ${actor}`,
    ),
    urgent: false,
    data: only ?? { count: moves.length, changes: moves },
  };
}
