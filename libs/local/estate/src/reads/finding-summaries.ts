import { getOrCreate, inBatches } from '@trisage/collections';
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
  /** Its asset's owner. */
  owner: string | null;
  /** Null leaves it with the owner. */
  assignee: string | null;
}

type JsonColumn = 'periods' | 'breaches' | 'pastAcceptances' | 'cveIds';
type Row = Omit<FindingSummary, JsonColumn> & Record<JsonColumn, string | null>;

/** In the order of the ids. It reads columns only, since parsing every finding's body would take most of the time. Equal texts and lists are shared, and must not be changed. */
export async function summariesOf(sql: Sql, ids: readonly number[]): Promise<FindingSummary[]> {
  const summaries: FindingSummary[] = [];
  const [texts, lists] = [new Map<string | null, string | null>(), new Map<string | null, never[]>()];
  const shared = <Text extends string | null>(text: Text): Text =>
    getOrCreate(texts, text, () => text) as Text;
  const listOf = (json: string | null): never[] =>
    getOrCreate(lists, json, () => JSON.parse(json ?? '[]') as never[]);
  for (const batch of inBatches(ids, READ_BATCH)) {
    const rows = await sql.query<Row>(
      `SELECT f.id, f.asset_id AS "assetId", f.score AS "exactScore", f.band, f.state, f.severity, f.rule, f.due_at AS "dueAt",
         to_json(f.cve_ids)::text AS "cveIds", f.kev_cve_ids <> '{}' AS "isKev", f.fix_key AS "fixKey", f.fix_version AS "fixVersion",
         f.assigned_to AS assignee, (SELECT owner FROM asset WHERE id = f.asset_id) AS owner, f.periods, f.breaches,
         f.past_acceptances AS "pastAcceptances", f.clock_start AS "clockStart", f.decided_at AS "decidedAt"
       FROM finding f WHERE f.id = ANY($1)`,
      [batch],
    );
    const found = new Map<number, FindingSummary>();
    for (const row of rows)
      found.set(row.id, {
        id: row.id,
        assetId: row.assetId,
        exactScore: row.exactScore,
        isKev: row.isKev,
        band: shared(row.band),
        state: shared(row.state),
        severity: shared(row.severity),
        rule: shared(row.rule),
        fixKey: shared(row.fixKey),
        fixVersion: shared(row.fixVersion),
        owner: shared(row.owner),
        assignee: shared(row.assignee),
        dueAt: shared(row.dueAt),
        clockStart: shared(row.clockStart),
        decidedAt: shared(row.decidedAt),
        cveIds: listOf(row.cveIds),
        periods: listOf(row.periods),
        breaches: listOf(row.breaches),
        pastAcceptances: listOf(row.pastAcceptances),
      });
    summaries.push(...batch.flatMap((id) => found.get(id) ?? []));
  }
  return summaries;
}
