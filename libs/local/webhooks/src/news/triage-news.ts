import { Injectable } from '@nestjs/common';
import { Estate } from '@trisage/local/estate';
import { type StateChange, TriageLog } from '@trisage/local/triage';
import { DESTINATIONS } from '../destinations';
import type { Notice, StoredWebhook } from '../webhook';
import { counted, type News, type NewsSource, type Span } from './news-source';
import { ownedCves } from './owned-cves';

@Injectable()
export class TriageNews implements NewsSource {
  constructor(
    private readonly log: TriageLog,
    private readonly estate: Estate,
  ) {}

  end(): Promise<number> {
    return this.log.end();
  }

  async read({ type, owner }: StoredWebhook, { after, upTo }: Span): Promise<News> {
    const all = await this.log.between(after, upTo);
    const isOwned = await ownedCves(
      this.estate,
      owner,
      all.map(({ cveId }) => cveId),
    );
    const moves = all.filter(
      ({ cveId, assignee }) => isOwned(cveId) || assignee?.toLowerCase() === owner?.toLowerCase(),
    );
    if (moves.length === 0) return { notices: [] };
    const groups = DESTINATIONS[type].kind === 'machine' ? moves.map((move) => [move]) : [moves];
    return { notices: groups.map(noticeOf) };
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
