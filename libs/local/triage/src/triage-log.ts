import { Injectable } from '@nestjs/common';
import { Database, queryOne } from '@trisage/server/platform';

export interface StateChange {
  id: number;
  cveId: string;
  previousState: string;
  state: string;
  assignee: string | null;
  priority: string | null;
  actor: string;
  at: string;
}

/** The changes of state in the queue, in order. */
@Injectable()
export class TriageLog {
  constructor(private readonly database: Database) {}

  async end(): Promise<number> {
    return (
      await queryOne<{ id: number }>(this.database, 'SELECT coalesce(max(id), 0) AS id FROM triage_event')
    ).id;
  }

  between(after: number, upTo: number): Promise<StateChange[]> {
    return this.database.query<StateChange>(
      `SELECT i.id, e.cve_id AS "cveId", e.before AS "previousState", e.after AS state, i.assignee, i.priority, e.actor, e.at
       FROM triage_event e JOIN triage_item i ON i.id = e.item_id
       WHERE e.id > $1 AND e.id <= $2 AND e.field = 'state' AND e.before IS NOT NULL ORDER BY e.id`,
      [after, upTo],
    );
  }
}
