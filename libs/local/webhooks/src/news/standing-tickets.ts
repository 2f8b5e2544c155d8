import type { Sql } from '@trisage/server/platform';
import { hash } from 'node:crypto';

interface Row {
  subject: string;
  ids: number[];
  /** What its open findings' fixes and assignees are now. */
  open: string;
}

function digestOf(text: string): string {
  return hash('sha256', text).slice(0, 30);
}

export function noFixFor(rule: string): string {
  return `no fix for ${rule}`;
}

/** The owner is kept apart from the fix, so that a ticket can follow its findings to another fix. */
export function subjectOf(fix: string, owner: string | null | undefined): string {
  return `${digestOf(fix)}:${digestOf(owner?.toLowerCase() ?? '')}`;
}

/**
 * The findings of the tickets that stand for these subjects. A ticket stands for the fix that it was made
 * for, and for those that its open findings have now: a scan or an upgrade can give them another key.
 */
export async function standingTickets(
  sql: Sql,
  webhookId: number,
  subjects: readonly string[],
): Promise<Map<string, number[]>> {
  const rows = await sql.query<Row>(
    `SELECT t.subject, t.finding_ids AS ids, now.open FROM webhook_ticket t, LATERAL (
       SELECT jsonb_agg(DISTINCT jsonb_build_array(split_part(f.fix_key, E'\\t', 1),
                CASE WHEN f.fix_key IS NULL THEN f.rule END, coalesce(f.assigned_to, a.owner)))::text AS open
       FROM finding f JOIN asset a ON a.id = f.asset_id WHERE f.id = ANY(t.finding_ids) AND f.state = 'open'
     ) now WHERE t.webhook_id = $1 AND now.open IS NOT NULL`,
    [webhookId],
  );
  const wanted = new Set(subjects);
  const standing = new Map<string, number[]>();
  for (const { subject: own, ids, open } of rows) {
    // A ticket from before subjects had two parts is taken to be with its findings' assignees.
    const owner = own.split(':')[1];
    const current = (JSON.parse(open) as [string | null, string, string | null][]).map(
      ([fix, rule, assignee]) =>
        owner ? `${digestOf(fix ?? noFixFor(rule))}:${owner}` : subjectOf(fix ?? noFixFor(rule), assignee),
    );
    for (const subject of new Set([own, ...current])) {
      if (wanted.has(subject)) standing.set(subject, [...(standing.get(subject) ?? []), ...ids]);
    }
  }
  return standing;
}
