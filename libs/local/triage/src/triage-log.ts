import { Injectable } from '@nestjs/common';
import { Database } from '@trisage/server/platform';
import { TriageEventEntity } from './entities';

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
    return (await this.database.repository(TriageEventEntity).maximum('id')) ?? 0;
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
