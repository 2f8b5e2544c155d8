import { getOrCreate, groupBy } from '@trisage/collections';
import {
  deadlineOutcome,
  type Decision,
  type FindingTimeline,
  periodsIn,
  type TimeRange,
} from '@trisage/finding-model';
import type { Sql } from '@trisage/server/platform';
import { findingConditions } from '../tables/finding-filter';

export const CRITICAL_DAYS = 30;
export const MOST_LISTED = 200;
const CRITICAL_MS = CRITICAL_DAYS * 86_400_000;
const NONE: never[] = [];

/** Counts of the findings that were there at some time in a period. */
export interface RemediationRecord {
  findings: number;
  met: number;
  missed: number;
  severeMet: number;
  severeMissed: number;
  /** These are of the findings that a patch closes. `criticalUndated` counts those judged without its release date. */
  criticalInTime: number;
  criticalLate: number;
  criticalUndated: number;
  otherPatchesMet: number;
  otherPatchesMissed: number;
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

/** An asset's findings that have the same past, and how many of them are of each sort. */
export interface TimelineGroup extends FindingTimeline {
  findings: number;
  severe: number;
  /** These two have a patch. */
  critical: number;
  otherPatches: number;
  /** Of the critical ones. */
  patchReleasedOn: string | null;
  withTicket: number;
  /** When each period makes a critical finding late. Empty if none is critical. */
  criticalEnds: string[];
}

type JsonColumn = 'periods' | 'breaches';
type TimelineRow = Omit<TimelineGroup, JsonColumn | 'pastAcceptances' | 'criticalEnds'> &
  Record<JsonColumn, string | null> & { assetId: number };

const PERIODS = `json_to_recordset(f.periods::json) AS p ("from" timestamptz, "to" timestamptz, "endedAs" text)`;

/** By asset. Dismissed findings are left out, and so are past acceptances, which bear on no deadline. */
export async function timelinesOf(
  sql: Sql,
  assetIds: readonly number[],
): Promise<Map<number, TimelineGroup[]>> {
  const rows = await sql.query<TimelineRow>(
    `SELECT asset_id AS "assetId", state, due_at AS "dueAt", clock_start AS "clockStart", decided_at AS "decidedAt", periods, breaches,
       CASE WHEN severity = 'critical' THEN patch_released_on END AS "patchReleasedOn",
       count(*) AS findings, count(*) FILTER (WHERE severity IN ('critical', 'high')) AS severe,
       count(*) FILTER (WHERE has_patch AND severity = 'critical') AS critical,
       count(*) FILTER (WHERE has_patch AND severity <> 'critical') AS "otherPatches", count(*) FILTER (WHERE has_ticket) AS "withTicket"
     FROM finding WHERE asset_id = ANY($1) AND NOT informational AND state <> 'dismissed' GROUP BY 1, 2, 3, 4, 5, 6, 7, 8`,
    [assetIds],
  );
  const lists = new Map<string, never[]>();
  const listOf = (json: string | null): never[] =>
    json === null ? NONE : getOrCreate(lists, json, () => JSON.parse(json) as never[]);
  const groupOf = (row: TimelineRow): TimelineGroup => {
    const {
      state,
      dueAt,
      clockStart,
      decidedAt,
      findings,
      severe,
      critical,
      otherPatches,
      patchReleasedOn,
      withTicket,
    } = row;
    const periods: TimelineGroup['periods'] = listOf(row.periods);
    const endOf = ({ from }: { from: string }): string =>
      new Date(
        Date.parse(patchReleasedOn ?? (from < clockStart ? from : clockStart)) + CRITICAL_MS,
      ).toISOString();
    return {
      state,
      dueAt,
      clockStart,
      decidedAt,
      findings,
      severe,
      critical,
      otherPatches,
      patchReleasedOn,
      withTicket,
      periods,
      breaches: listOf(row.breaches),
      pastAcceptances: NONE,
      criticalEnds: critical > 0 ? periods.map(endOf) : NONE,
    };
  };
  return new Map([...groupBy(rows, ({ assetId }) => assetId)].map(([id, own]) => [id, own.map(groupOf)]));
}

export function remediationIn(
  assets: readonly { timelines: TimelineGroup[] }[],
  period: TimeRange,
): RemediationRecord {
  const record = {
    findings: 0,
    met: 0,
    missed: 0,
    severeMet: 0,
    severeMissed: 0,
    criticalInTime: 0,
    criticalLate: 0,
    criticalUndated: 0,
    otherPatchesMet: 0,
    otherPatchesMissed: 0,
    fixed: 0,
    fixedWithTicket: 0,
  };
  for (const { timelines } of assets) for (const group of timelines) addTo(record, group, period);
  return record;
}

function addTo(record: RemediationRecord, group: TimelineGroup, range: TimeRange): void {
  const { findings, severe, critical, otherPatches, withTicket, criticalEnds } = group;
  const periods = periodsIn(group, range);
  const last = periods.at(-1);
  if (!last) return;
  record.findings += findings;
  // A fix that had not held by the end of the range is none.
  const isFixed = last.endedAs === 'fixed' && last.to !== null && last.to <= range.to;
  if (isFixed) {
    record.fixed += findings;
    record.fixedWithTicket += withTicket;
  }
  const outcome = deadlineOutcome(group, range);
  if (outcome === 'missed') {
    record.missed += findings;
    record.severeMissed += severe;
    record.otherPatchesMissed += otherPatches;
  } else if (outcome === 'met') {
    record.met += findings;
    record.severeMet += severe;
    record.otherPatchesMet += otherPatches;
  }
  if (critical === 0) return;
  const isSlow = group.periods.some((period, at) => {
    const end = period.to !== null && period.to < range.to ? period.to : range.to;
    return periods.includes(period) && end > (criticalEnds[at] ?? end);
  });
  if (isSlow) record.criticalLate += critical;
  else if (isFixed) record.criticalInTime += critical;
  if ((isSlow || isFixed) && group.patchReleasedOn === null) record.criticalUndated += critical;
}

/** The acceptances and dismissals that were in force at the end of the period, on flaws that were there then. */
export async function exceptionsAt(
  sql: Sql,
  tag: string | undefined,
  period: TimeRange,
): Promise<{ total: number; findings: DecisionInForce[] }> {
  const { where, values } = findingConditions({ tag, state: 'all', informational: false });
  const to = `$${values.length + 1}::timestamptz`;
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
    [...values, period.to],
  );
  return { total: rows[0]?.total ?? 0, findings: rows.map(({ total, ...exception }) => exception) };
}
