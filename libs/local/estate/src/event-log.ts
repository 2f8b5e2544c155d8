import { queryOne, type Sql } from '@trisage/server/platform';
import { IS_OPEN } from './ledger/open-changes';

/** A finding enters ACT when its score rises, and also when it is found or reopened there. */
const LOGS = {
  entered_act: {
    // An open change may yet commit entries below those of the changes that overtook it.
    end: `SELECT least(coalesce((last_ids ->> 'finding_change')::integer, 0),
      (SELECT min(events_before) FROM ledger_change WHERE ${IS_OPEN})) AS position FROM ledger`,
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

  async endOfExploitedProducts(): Promise<number> {
    const query = 'SELECT coalesce(max(position), 0) AS position FROM exploited_product';
    return (await queryOne<{ position: number }>(this.sql, query)).position;
  }

  /** Rises with every committed change. */
  async generation(): Promise<number> {
    return (await queryOne<{ generation: number }>(this.sql, 'SELECT generation FROM ledger')).generation;
  }
}

/** The assets that were written after a generation, or whose findings were. Null when the log does not reach so far back. */
export async function assetsChangedSince(
  sql: Sql,
  generation: number,
): Promise<{ generation: number; assetIds: number[] | null }> {
  return queryOne(
    sql,
    `SELECT generation, CASE WHEN generation - $1 = (SELECT count(*) FROM ledger_log WHERE generation > $1)
       THEN ARRAY(SELECT DISTINCT unnest(asset_ids) FROM ledger_log WHERE generation > $1) END AS "assetIds"
     FROM ledger`,
    [generation],
  );
}
