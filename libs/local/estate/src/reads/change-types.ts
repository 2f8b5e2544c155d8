import { LOGGED_CHANGES } from '@trisage/finding-model';

export const CHANGE_TYPES = [...LOGGED_CHANGES, 'overdue', 'acceptance_expiring'] as const;
export type ChangeType = (typeof CHANGE_TYPES)[number];

export const EXPIRY_NOTICE_DAYS = 14;

/**
 * For the finding `f`: what was logged, and what the passing of time brings or will bring. The notice of an expiry
 * lasts, so it is there even if it began earlier. `IS TRUE` keeps the planner to the index of the finding's own changes.
 */
export function changesOfFinding(sinceValue: string): string {
  const since = `${sinceValue}::timestamptz`;
  const dayOf = (column: string): string => `to_char(${column} AT TIME ZONE 'UTC', 'YYYY-MM-DD')`;
  return `
    SELECT import_id, type, at, reason FROM finding_change WHERE finding_id = f.id AND (at >= ${since}) IS TRUE
    UNION ALL
    SELECT NULL, 'overdue', f.due_at, 'It was due on ' || ${dayOf('f.due_at')} || ', and is still open.'
    WHERE f.state = 'open' AND f.due_at >= ${since}
    UNION ALL
    SELECT NULL, 'acceptance_expiring', f.lapses_at - interval '${EXPIRY_NOTICE_DAYS} days', 'Its acceptance expires on ' || ${dayOf('f.lapses_at')} || '.'
    WHERE f.state = 'accepted' AND f.lapses_at IS NOT NULL`;
}
