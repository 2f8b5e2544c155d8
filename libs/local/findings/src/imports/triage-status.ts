import type { Sql } from '@trisage/server/platform';

/** Least advanced first. */
export const TRIAGE_STATES = [
  'pending',
  'in_review',
  'accepted',
  'in_progress',
  'resolved',
  'dismissed',
] as const;
export type TriageState = (typeof TRIAGE_STATES)[number];

/** The queue's states, and that of a finding with no CVE in the queue. */
export const TRIAGE_STATUSES = ['untriaged', ...TRIAGE_STATES] as const;
export type TriageStatus = (typeof TRIAGE_STATUSES)[number];

/** By each flaw's digest: the least advanced state among the items of its CVEs. */
export async function triageStatusesOf(
  sql: Sql,
  flaws: readonly { digest: string; cveIds: string[] }[],
): Promise<Map<string, TriageStatus>> {
  const items = await sql.query<{ cveId: string; state: TriageState }>(
    'SELECT cve_id AS "cveId", state FROM triage_item WHERE cve_id = ANY($1)',
    [[...new Set(flaws.flatMap(({ cveIds }) => cveIds))]],
  );
  const states = new Map(items.map(({ cveId, state }) => [cveId, state]));
  return new Map(
    flaws.map(({ digest, cveIds }) => [
      digest,
      TRIAGE_STATES.find((state) => cveIds.some((id) => states.get(id) === state)) ?? 'untriaged',
    ]),
  );
}
