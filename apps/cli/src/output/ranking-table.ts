import type { Ranking } from '@trisage/local/ranking';
import { BANDS } from '@trisage/tris-scoring';
import { type Layout, layoutFor } from './ranking-layout';
import { count, oneLine, print } from './terminal';

const ROWS_ON_A_TERMINAL = 50;

/** `limit` defaults to a screenful or two on a terminal, and to everything elsewhere. */
export async function printRankingTable(ranking: Ranking, now: Date, limit?: number): Promise<void> {
  for (const { filename, format, totalFindings, uniqueCVEs } of ranking.reports) {
    await print(
      `${oneLine(filename)}: ${format}, ${count(totalFindings, 'finding')}, ${count(uniqueCVEs, 'CVE')}\n`,
    );
  }
  const { isTTY, columns } = process.stdout;
  const most = limit ?? (isTTY ? ROWS_ON_A_TERMINAL : Infinity);
  let layout: Layout | null = null;
  let shown = 0;
  for await (const page of ranking.pages()) {
    const rows = page.slice(0, most - shown);
    if (!layout) {
      layout = layoutFor(rows, now.toISOString(), isTTY && columns > 0 ? columns : null);
      await print(`\n${layout.heading()}`);
    }
    shown += rows.length;
    if (!(await print(rows.map(layout.row, layout).join(''))) || shown >= most) break;
  }

  const total = BANDS.reduce((sum, band) => sum + ranking.bands[band], 0);
  const { informationalLeftOut, intel } = ranking;
  const notes = [
    total === 0
      ? 'Nothing to fix.'
      : `${BANDS.map((band) => `${ranking.bands[band].toLocaleString('en')} ${band}`).join(', ')}.`,
    shown < total && `Showing the first ${shown.toLocaleString('en')}; --limit shows more.`,
    informationalLeftOut > 0 &&
      `${count(informationalLeftOut, 'informational finding')} left out; --informational adds them.`,
    intel.asOf && `Scores as of ${intel.asOf}.`,
  ];
  await print(`\n${notes.filter(Boolean).join(' ')}\n`);
}
