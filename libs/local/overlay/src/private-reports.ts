import { EXPLOITED_LIST_NAMES } from '@trisage/feeds';
import type { Catalog } from '@trisage/server/catalog';
import type { Sql } from '@trisage/server/platform';
import type { ExploitedReport, Signals } from '@trisage/tris-scoring';
import { readMarks } from './exploited-marks';

const OWN_TEAM = 'your team';

export const EXPLOITED_SOURCES = [...Object.values(EXPLOITED_LIST_NAMES), OWN_TEAM];

/** The reports of exploitation that stay in this install, VulnCheck's and the users' own, by CVE id. */
export async function readPrivateReports(
  catalog: Catalog,
  sql: Sql,
  ids: readonly string[],
): Promise<Map<string, ExploitedReport[]>> {
  const reports = new Map<string, ExploitedReport[]>();
  if (ids.length === 0) return reports;
  for (const [id, { dateAdded }] of await catalog.listedBy('vulncheck', ids))
    reports.set(id, [{ source: EXPLOITED_LIST_NAMES.vulncheck, dateAdded }]);
  for (const { cveId, dateAdded } of await readMarks(sql, ids))
    reports.set(cveId, [...(reports.get(cveId) ?? []), { source: OWN_TEAM, dateAdded }]);
  return reports;
}

export function isMarked(reports: readonly ExploitedReport[]): boolean {
  return reports.some(({ source }) => source === OWN_TEAM);
}

export function withReports(signals: Signals, reports: readonly ExploitedReport[]): Signals {
  const all = [...(signals.exploitedReports ?? []), ...reports];
  return {
    ...signals,
    exploitedReports: all.sort((a, b) => a.dateAdded.localeCompare(b.dateAdded)),
  };
}
