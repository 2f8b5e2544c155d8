import { inBatches } from '@trisage/collections';
import type { Finding, FindingTimeline, Fixable } from '@trisage/finding-model';
import type { Severity } from '@trisage/scanner-parsers';
import type { Sql } from '@trisage/server/platform';

const READ_BATCH = 2_000;

/** As much of a finding as counting needs, so that a large estate fits in memory. */
export interface FindingSummary extends Fixable, FindingTimeline, Pick<Finding, 'band'> {
  isKev: boolean;
  severity: Severity;
  rule: string;
  cveIds: string[];
  /** Its assignee, else its asset's owner. */
  owner: string | null;
}

type JsonColumn = 'periods' | 'breaches' | 'pastAcceptances';
type Row = Omit<FindingSummary, JsonColumn> & Record<JsonColumn, string | null>;

/** In the order of the ids. It reads columns only, since parsing every finding's body would take most of the time. */
export async function summariesOf(sql: Sql, ids: readonly number[]): Promise<FindingSummary[]> {
  const found = new Map<number, FindingSummary>();
  for (const batch of inBatches(ids, READ_BATCH)) {
    const rows = await sql.query<Row>(
      `SELECT f.id, f.asset_id AS "assetId", f.score AS "exactScore", f.band, f.state, f.severity, f.rule, f.due_at AS "dueAt",
         f.cve_ids AS "cveIds", f.kev_cve_ids <> '{}' AS "isKev", f.fix_key AS "fixKey", f.fix_version AS "fixVersion",
         coalesce(f.assigned_to, (SELECT owner FROM asset WHERE id = f.asset_id)) AS owner, f.periods, f.breaches,
         f.past_acceptances AS "pastAcceptances", f.clock_start AS "clockStart", f.decided_at AS "decidedAt"
       FROM finding f WHERE f.id = ANY($1)`,
      [batch],
    );
    for (const row of rows)
      found.set(row.id, {
        ...row,
        periods: JSON.parse(row.periods ?? '[]') as FindingSummary['periods'],
        breaches: JSON.parse(row.breaches ?? '[]') as FindingSummary['breaches'],
        pastAcceptances: JSON.parse(row.pastAcceptances ?? '[]') as FindingSummary['pastAcceptances'],
      });
  }
  return ids.flatMap((id) => found.get(id) ?? []);
}
