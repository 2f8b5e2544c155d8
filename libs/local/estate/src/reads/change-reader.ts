import { LOGGED_CHANGES } from '@trisage/finding-model';
import { type Page, windowOf } from '@trisage/server/http';
import type { Clock } from '@trisage/server/platform';
import type { Band } from '@trisage/tris-scoring';
import type { EstateSource } from '../estate-source';
import { findingConditions, type Ownership } from '../tables/finding-filter';

export const CHANGE_TYPES = [...LOGGED_CHANGES, 'overdue', 'acceptance_expiring'] as const;
export type ChangeType = (typeof CHANGE_TYPES)[number];

export const USUAL_DAYS_BACK = 7;
export const EXPIRY_NOTICE_DAYS = 14;
const DAY_MS = 86_400_000;

export interface ChangeView {
  type: ChangeType;
  at: string;
  reason: string;
  importId: number | null;
  findingId: number;
  asset: string;
  location: string;
  title: string;
  cveIds: string[];
  score: number;
  band: Band;
  state: string;
}

export interface ChangeSummary {
  since: string;
  total: number;
  counts: Record<ChangeType, number>;
  changes: ChangeView[];
}

export class ChangeReader {
  constructor(
    private readonly source: EstateSource,
    private readonly clock: Clock,
  ) {}

  async page(query: Ownership & Page & { since?: string; type?: ChangeType }): Promise<ChangeSummary> {
    const now = this.clock.now();
    const since = query.since ?? new Date(now.getTime() - USUAL_DAYS_BACK * DAY_MS).toISOString();
    const { where, values } = findingConditions({ ...query, state: 'all', informational: false }).given(
      query.type,
      (value) => `c.type = ${value}`,
    );
    const from = `FROM (${allChanges(`$${values.length + 1}`, `$${values.length + 2}`)}) c JOIN finding f ON f.id = c.finding_id ${where}`;
    const parameters = [...values, since, now];

    const { tallies, rows } = await this.source.snapshot(async (sql) => ({
      tallies: await sql.query<{ type: ChangeType; count: number }>(
        `SELECT c.type, count(*) ${from} GROUP BY 1`,
        parameters,
      ),
      rows: await sql.query<ChangeView>(
        `SELECT c.type, c.at, c.reason, c.import_id AS "importId", f.id AS "findingId", f.asset_name AS asset, f.location,
           f.title, f.cve_ids AS "cveIds", f.score, f.band, f.state
         ${from} ORDER BY c.at DESC, f.score DESC, f.id, c.type ${windowOf(query)}`,
        parameters,
      ),
    }));
    const counts = Object.fromEntries(
      CHANGE_TYPES.map((type) => [type, tallies.find((tally) => tally.type === type)?.count ?? 0]),
    );
    return {
      since,
      total: tallies.reduce((sum, { count }) => sum + count, 0),
      counts: counts as ChangeSummary['counts'],
      changes: rows.map((row) => ({ ...row, score: Math.round(row.score) })),
    };
  }
}

/** What was logged, and what the passing of time brings. */
function allChanges(sinceValue: string, nowValue: string): string {
  const [since, now] = [`${sinceValue}::timestamptz`, `${nowValue}::timestamptz`];
  const notice = `interval '${EXPIRY_NOTICE_DAYS} days'`;
  const dayOf = (column: string): string => `to_char(${column} AT TIME ZONE 'UTC', 'YYYY-MM-DD')`;
  return `
    SELECT finding_id, import_id, type, at, reason FROM finding_change WHERE at >= ${since}
    UNION ALL
    SELECT id, NULL, 'overdue', due_at, 'It was due on ' || ${dayOf('due_at')} || ', and is still open.'
    FROM finding WHERE state = 'open' AND due_at BETWEEN ${since} AND ${now}
    UNION ALL
    SELECT id, NULL, 'acceptance_expiring', greatest(lapses_at - ${notice}, ${since}), 'Its acceptance expires on ' || ${dayOf('lapses_at')} || '.'
    FROM finding WHERE state = 'accepted' AND lapses_at <= ${now} + ${notice} AND ${since} <= ${now}`;
}
