import type { Ranking } from '@trisage/local/ranking';
import { printFixTable } from './fix-plan';
import { type Layout, layoutFor } from './ranking-layout';
import { describeBands, describeRest } from './ranking-notes';
import { count, oneLine, print } from './terminal';

const ROWS_ON_A_TERMINAL = 50;

export interface Presentation {
  byFix?: boolean;
  /** For the table, a screenful or two on a terminal by default. Otherwise everything. */
  limit?: number;
}

export async function printRankingTable(
  ranking: Ranking,
  now: Date,
  { byFix, limit }: Presentation,
): Promise<void> {
  for (const { filename, format, totalFindings, uniqueCVEs } of ranking.reports) {
    await print(
      `${oneLine(filename)}: ${format}, ${count(totalFindings, 'finding')}, ${count(uniqueCVEs, 'CVE')}\n`,
    );
  }
  const { isTTY, columns } = process.stdout;
  const most = limit ?? (isTTY ? ROWS_ON_A_TERMINAL : Infinity);
  const width = isTTY && columns > 0 ? columns : null;
  const summary = byFix
    ? await printFixTable(ranking.fixPlan(), most, width)
    : await printFindings(ranking, now, most, width);

  await print(`\n${[summary, ...describeRest(ranking)].join(' ')}\n`);
}

/** Returns a line that sums them up. */
async function printFindings(
  ranking: Ranking,
  now: Date,
  most: number,
  width: number | null,
): Promise<string> {
  let layout: Layout | null = null;
  let shown = 0;
  for await (const page of ranking.pages({ newOnly: true })) {
    const rows = page.slice(0, most - shown);
    if (!layout) {
      layout = layoutFor(rows, now.toISOString(), width);
      await print(`\n${layout.heading()}`);
    }
    shown += rows.length;
    if (!(await print(rows.map(layout.row, layout).join(''))) || shown >= most) break;
  }
  return describeBands(ranking, shown);
}
