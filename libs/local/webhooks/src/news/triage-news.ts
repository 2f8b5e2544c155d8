import { Injectable } from '@nestjs/common';
import { Database, queryOne } from '@trisage/server/platform';
import { DESTINATIONS } from '../destinations';
import type { Notice, StoredWebhook } from '../webhook';
import { counted, type News, type NewsSource, type Span } from './news-source';
import { ownedCves } from './ownership';

interface Move {
  id: number;
  cveId: string;
  previousState: string;
  state: string;
  assignee: string | null;
  priority: string | null;
  actor: string;
  at: string;
}

@Injectable()
export class TriageNews implements NewsSource {
  constructor(private readonly database: Database) {}

  async end(): Promise<number> {
    return (
      await queryOne<{ id: number }>(this.database, 'SELECT coalesce(max(id), 0) AS id FROM triage_event')
    ).id;
  }

  async read({ type, owner }: StoredWebhook, { after, upTo }: Span): Promise<News> {
    const all = await this.database.query<Move>(
      `SELECT i.id, e.cve_id AS "cveId", e.before AS "previousState", e.after AS state, i.assignee, i.priority, e.actor, e.at
       FROM triage_event e JOIN triage_item i ON i.id = e.item_id
       WHERE e.id > $1 AND e.id <= $2 AND e.field = 'state' AND e.before IS NOT NULL ORDER BY e.id`,
      [after, upTo],
    );
    const isOwned = await ownedCves(
      this.database,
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

function noticeOf(moves: Move[]): Notice {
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
