import type { RankedFinding, Ranking } from '@trisage/local/ranking';
import { BANDS } from '@trisage/tris-scoring';
import { type Column, shortened, Table } from './table';
import { count, oneLine, print } from './terminal';

const ROWS_ON_A_TERMINAL = 50;

function columnsAt(now: string): Column<RankedFinding>[] {
  return [
    { heading: 'BAND', cell: ({ band }) => band },
    { heading: 'SCORE', cell: ({ score }) => String(score), alignRight: true },
    {
      heading: 'ASSET',
      cell: ({ asset, location, package: name }) => (name ? asset : `${asset} ${shortened(location, 40)}`),
      narrowest: 14,
    },
    { heading: 'CVE', cell: subjectOf, narrowest: 16 },
    { heading: 'WHY', cell: ({ headline }) => headline, narrowest: 16 },
    { heading: 'FIX', cell: fixOf, narrowest: 20 },
    {
      heading: 'DEADLINE',
      cell: ({ dueAt }) =>
        dueAt === null ? 'none' : `${dueAt.slice(0, 10)}${dueAt < now ? ' overdue' : ''}`,
      narrowest: 10,
    },
  ];
}

function subjectOf({ worstCve, cveIds, title }: RankedFinding): string {
  if (!worstCve) return shortened(title, 44);
  return cveIds.length > 1 ? `${worstCve} +${cveIds.length - 1}` : worstCve;
}

function fixOf({ package: name, fixedVersion, fix }: RankedFinding): string {
  if (name && fixedVersion) return shortened(`Upgrade ${name} to ${fixedVersion}`, 90);
  return shortened(fix ?? (name ? `No fix known for ${name}` : 'No fix known'), 90);
}

/** `limit` defaults to a screenful or two on a terminal, and to everything elsewhere. */
export async function printRankingTable(ranking: Ranking, now: Date, limit?: number): Promise<void> {
  for (const { filename, format, totalFindings, uniqueCVEs } of ranking.reports) {
    await print(
      `${oneLine(filename)}: ${format}, ${count(totalFindings, 'finding')}, ${count(uniqueCVEs, 'CVE')}\n`,
    );
  }
  const { isTTY, columns } = process.stdout;
  const most = limit ?? (isTTY ? ROWS_ON_A_TERMINAL : Infinity);
  let table: Table<RankedFinding> | null = null;
  let shown = 0;
  for await (const page of ranking.pages()) {
    const rows = page.slice(0, most - shown);
    if (!table) {
      table = new Table(columnsAt(now.toISOString()), rows, isTTY && columns > 0 ? columns : null);
      await print(`\n${table.heading()}`);
    }
    shown += rows.length;
    if (!(await print(rows.map(table.row, table).join(''))) || shown >= most) break;
  }

  const total = BANDS.reduce((sum, band) => sum + ranking.bands[band], 0);
  const { informationalLeftOut, intel } = ranking;
  const notes = [
    total === 0
      ? 'Nothing to fix.'
      : `${BANDS.map((band) => `${ranking.bands[band].toLocaleString('en')} ${band}`).join(', ')}.`,
    shown < total && `The first ${shown} are shown; --limit shows more.`,
    informationalLeftOut > 0 &&
      `${count(informationalLeftOut, 'informational finding')} left out; --informational adds them.`,
    intel.asOf && `Scores as of ${intel.asOf}.`,
  ];
  await print(`\n${notes.filter(Boolean).join(' ')}\n`);
}
