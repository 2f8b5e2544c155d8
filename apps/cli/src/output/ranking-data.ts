import type { RankedFinding, Ranking } from '@trisage/local/ranking';
import { stringify } from 'csv-stringify/sync';
import { print } from './terminal';

const CSV_COLUMNS = [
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

async function* upTo(limit: number, pages: AsyncIterable<RankedFinding[]>): AsyncGenerator<RankedFinding[]> {
  let left = limit;
  for await (const page of pages) {
    yield page.slice(0, left);
    if ((left -= page.length) <= 0) return;
  }
}

/** One finding a line, since the whole could be longer than a string can be. */
export async function printRankingJson({ reports, intel, pages }: Ranking, limit = Infinity): Promise<void> {
  await print(`{"reports":${JSON.stringify(reports)},\n"intel":${JSON.stringify(intel)},\n"findings":[`);
  let separator = '\n';
  for await (const page of upTo(limit, pages())) {
    if (!(await print(separator + page.map((finding) => JSON.stringify(finding)).join(',\n')))) return;
    separator = ',\n';
  }
  await print('\n]}\n');
}

export async function printRankingCsv({ pages }: Ranking, limit = Infinity): Promise<void> {
  await print(stringify([[...CSV_COLUMNS]]));
  for await (const page of upTo(limit, pages())) {
    const rows = page.map((finding) =>
      CSV_COLUMNS.map((column) => {
        const value = finding[column];
        return Array.isArray(value) ? value.join(' ') : value;
      }),
    );
    // A spreadsheet that splits on semicolons would find a new cell, and a formula, after an unquoted one.
    if (!(await print(stringify(rows, { escape_formulas: true, quoted_match: /[;\t\r]/ })))) return;
  }
}
