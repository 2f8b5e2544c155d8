import { queryOne, type Sql } from '@trisage/server/platform';

/** A finding enters ACT when its score rises, and also when it is found or reopened there. */
const LOGS = {
  entered_act: {
    end: `SELECT coalesce((last_ids ->> 'finding_change')::integer, 0) AS position FROM ledger`,
    findings: `SELECT finding_id FROM finding_change WHERE type IN ('new', 'reopened', 'entered_act')`,
  },
  breached: {
    end: 'SELECT coalesce(max(id), 0) AS position FROM sla_breach',
    findings: 'SELECT finding_id FROM sla_breach WHERE true',
  },
};

export type EventType = keyof typeof LOGS;

export interface EventRange {
  type: EventType;
  after: number;
  upTo: number;
}

/** `range` is the placeholder of the two positions, as an array. A finding with a later event waits for that one. */
export function findingsInRange(type: EventType, range: string): string {
  return `${LOGS[type].findings} AND id > (${range}::integer[])[1] AND id <= (${range}::integer[])[2]
    EXCEPT ${LOGS[type].findings} AND id > (${range}::integer[])[2]`;
}

/** The positions that followers compare with their own. What happened between two is read through a scope. */
export class EventLog {
  constructor(private readonly sql: Sql) {}

  async end(type: EventType): Promise<number> {
    return (await queryOne<{ position: number }>(this.sql, LOGS[type].end)).position;
  }

  /** Rises with every committed change. */
  async generation(): Promise<number> {
    return (await queryOne<{ generation: number }>(this.sql, 'SELECT generation FROM ledger')).generation;
  }
}
