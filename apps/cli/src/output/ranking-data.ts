import type { RankedFinding, RankedFix, Ranking } from '@trisage/local/ranking';
import { csvLines } from '@trisage/text-streams';
import type { Presentation } from './ranking-table';
import { print } from './terminal';

const FINDING_COLUMNS = [
  'band',
  'score',
  'asset',
  'location',
  'cveIds',
  'title',
  'severity',
  'reasoning',
  'fix',
  'dueAt',
  'rule',
  'installedVersion',
  'firstSeen',
  'scanners',
] as const satisfies readonly (keyof RankedFinding)[];

const FIX_COLUMNS = [
  'action',
  'riskRemoved',
  'riskShare',
  'band',
  'score',
  'findings',
  'cveIds',
  'assets',
  'owners',
  'dueAt',
  'why',
  'worstCve',
  'detail',
] as const satisfies readonly (keyof RankedFix)[];

export async function* upTo(
  limit: number,
  pages: AsyncIterable<RankedFinding[]>,
): AsyncGenerator<RankedFinding[]> {
  let left = limit;
  for await (const page of pages) {
    yield page.slice(0, left);
    if ((left -= page.length) <= 0) return;
  }
}

/** One finding a line, since the whole could be longer than a string can be. */
export async function printRankingJson(
  ranking: Ranking,
  { byFix, limit = Infinity }: Presentation,
): Promise<void> {
  const { reports, intel, leftOut, unmatchedVex, noScans, baseline, gate, pages } = ranking;
  const fixes = byFix ? ranking.fixPlan().fixes.slice(0, limit) : undefined;
  await print(
    `${JSON.stringify({ reports, intel, leftOut, unmatchedVex, noScans, baseline, gate, fixes }).slice(0, -1)},\n"findings":[`,
  );
  let separator = '\n';
  for await (const page of upTo(limit, pages())) {
    if (!(await print(separator + page.map((finding) => JSON.stringify(finding)).join(',\n')))) return;
    separator = ',\n';
  }
  await print('\n]}\n');
}

export async function printRankingCsv(
  ranking: Ranking,
  { byFix, limit = Infinity }: Presentation,
): Promise<void> {
  const columns = ranking.baseline ? [...FINDING_COLUMNS, 'isNew' as const] : FINDING_COLUMNS;
  await print(csvLines([byFix ? FIX_COLUMNS : columns]));
  if (byFix) return void (await print(csvRows(FIX_COLUMNS, ranking.fixPlan().fixes.slice(0, limit))));
  for await (const page of upTo(limit, ranking.pages())) {
    if (!(await print(csvRows(columns, page)))) return;
  }
}

function csvRows<Row>(columns: readonly (keyof Row)[], rows: readonly Row[]): string {
  return csvLines(rows.map((row) => columns.map((column) => row[column])));
}
