import type { Ranking } from '@trisage/local/ranking';
import { BANDS } from '@trisage/tris-scoring';
import { printFixTable } from './fix-plan';
import { type Layout, layoutFor } from './ranking-layout';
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

  const { informational, decided, suppressed, unfixable } = ranking.leftOut;
  const notes = [
    summary,
    informational > 0 &&
      `${count(informational, 'informational finding')} left out; --informational adds them.`,
    decided > 0 && `${count(decided, 'finding')} left out as accepted or dismissed.`,
    suppressed > 0 && `${count(suppressed, 'finding')} left out as suppressed in the report.`,
    unfixable > 0 && `${count(unfixable, 'finding')} left out as having no fix.`,
    ranking.intel.asOf && `Scores as of ${ranking.intel.asOf}.`,
  ];
  await print(`\n${notes.filter(Boolean).join(' ')}\n`);
}

/** Returns a line that sums them up. */
async function printFindings(
  { pages, bands, noScans, gate }: Ranking,
  now: Date,
  most: number,
  width: number | null,
): Promise<string> {
  let layout: Layout | null = null;
  let shown = 0;
  for await (const page of pages()) {
    const rows = page.slice(0, most - shown);
    if (!layout) {
      layout = layoutFor(rows, now.toISOString(), width);
      await print(`\n${layout.heading()}`);
    }
    shown += rows.length;
    if (!(await print(rows.map(layout.row, layout).join(''))) || shown >= most) break;
  }

  const total = BANDS.reduce((sum, band) => sum + bands[band], 0);
  if (total === 0 && noScans.length > 0) return 'No findings, but not every file is a finished scan.';
  if (total === 0) return gate?.notRuledOut.length ? 'No findings are shown.' : 'Nothing to fix.';
  const split = `${BANDS.map((band) => `${bands[band].toLocaleString('en')} ${band}`).join(', ')}.`;
  return shown < total
    ? `${split} Showing the first ${shown.toLocaleString('en')}; --limit shows more.`
    : split;
}
