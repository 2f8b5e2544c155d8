import type { Decision, TimeRange } from '@trisage/finding-model';
import { Conditions, queryOne, type Sql } from '@trisage/server/platform';

export const CRITICAL_DAYS = 30;
export const MOST_LISTED = 200;

/** Counts of the findings that were there at some time in a period. */
export interface RemediationRecord {
  findings: number;
  met: number;
  missed: number;
  severeMet: number;
  severeMissed: number;
  criticalInTime: number;
  criticalLate: number;
  fixed: number;
  fixedWithTicket: number;
}

export interface DecisionInForce {
  findingId: number;
  asset: string;
  title: string;
  cveIds: string[];
  state: Decision['state'];
  reason: string;
  decidedAt: string;
  expiresAt: string | null;
}

const PERIODS = `json_to_recordset(f.periods::json) AS p ("from" timestamptz, "to" timestamptz, "endedAs" text)`;

/** `$1` is the first of the times. */
function conditionsOf(tag: string | undefined, ...times: string[]): Conditions {
  const conditions = new Conditions();
  conditions.values.push(...times);
  return conditions
    .when(true, 'NOT f.informational')
    .given(tag, (value) => `f.asset_id IN (SELECT id FROM asset WHERE ${value} = ANY(tags))`);
}

/** `met` and `missed` are the twin of finding-model's `deadlineOutcome`. */
export function remediationIn(
  sql: Sql,
  tag: string | undefined,
  period: TimeRange,
): Promise<RemediationRecord> {
  const { where, values } = conditionsOf(tag, period.from, period.to);
  const [from, to] = ['$1::timestamptz', '$2::timestamptz'];
  const limit = `interval '${CRITICAL_DAYS * 24} hours'`;
  return queryOne<RemediationRecord>(
    sql,
    `SELECT count(*) AS findings, count(*) FILTER (WHERE met) AS met, count(*) FILTER (WHERE missed) AS missed,
       count(*) FILTER (WHERE severe AND met) AS "severeMet", count(*) FILTER (WHERE severe AND missed) AS "severeMissed",
       count(*) FILTER (WHERE critical AND fixed AND NOT slow) AS "criticalInTime", count(*) FILTER (WHERE critical AND slow) AS "criticalLate",
       count(*) FILTER (WHERE fixed) AS fixed, count(*) FILTER (WHERE fixed AND has_ticket) AS "fixedWithTicket"
     FROM (
       SELECT f.severity = 'critical' AS critical, f.severity IN ('critical', 'high') AS severe, f.has_ticket,
         s.fixed_at IS NOT NULL AS fixed, s.slow, late.missed, NOT late.missed AND s.fixed_at <= f.due_at AS met
       FROM finding f,
         LATERAL (
           SELECT min(p."from") AS since, max(least(p."to", ${to})) AS until,
             -- A fix that had not held by the end of the period is none.
             CASE WHEN bool_and(p."to" IS NOT NULL AND p."to" <= ${to}) THEN max(p."to") FILTER (WHERE p."endedAs" = 'fixed') END AS fixed_at,
             bool_or(least(p."to", ${to}) > least(p."from", CASE WHEN p."from" >= f.clock_start THEN f.clock_start END) + ${limit}) AS slow
           FROM ${PERIODS} WHERE p."from" <= ${to} AND (p."to" IS NULL OR p."to" >= ${from})
         ) s,
         LATERAL (
           SELECT EXISTS (
               SELECT FROM json_to_recordset(f.breaches::json) AS b ("dueAt" timestamptz)
               WHERE b."dueAt" < s.until AND (b."dueAt" >= f.clock_start OR s.since < f.clock_start)
             ) OR coalesce(f.state = 'fixed' AND NOT f.decided AND f.due_at < s.until, false) AS missed
         ) late
       ${where} AND f.state <> 'dismissed' AND s.since IS NOT NULL
     ) judged`,
    values,
  );
}

/** The acceptances and dismissals that were in force at the end of the period, on flaws that were there then. */
export async function exceptionsAt(
  sql: Sql,
  tag: string | undefined,
  period: TimeRange,
): Promise<{ total: number; findings: DecisionInForce[] }> {
  const { where, values } = conditionsOf(tag, period.to);
  const to = '$1::timestamptz';
  const rows = await sql.query<DecisionInForce & { total: number }>(
    `SELECT count(*) OVER () AS total, f.id AS "findingId", f.asset_name AS asset, f.title, f.cve_ids AS "cveIds", c.type AS state, c.reason,
       c.at AS "decidedAt", CASE WHEN f.decided_at <= c.at THEN f.lapses_at END AS "expiresAt"
     FROM (
       SELECT DISTINCT ON (finding_id) * FROM finding_change
       WHERE type IN ('accepted', 'dismissed', 'decision_ended') AND at <= ${to} ORDER BY finding_id, id DESC
     ) c JOIN finding f ON f.id = c.finding_id
     ${where} AND c.type <> 'decision_ended'
       AND EXISTS (SELECT FROM ${PERIODS} WHERE p."from" <= ${to} AND (p."to" IS NULL OR p."to" > ${to}))
     ORDER BY f.score DESC, f.id LIMIT ${MOST_LISTED}`,
    values,
  );
  return { total: rows[0]?.total ?? 0, findings: rows.map(({ total, ...exception }) => exception) };
}
