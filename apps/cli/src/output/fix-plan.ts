import type { RankedFix } from '@trisage/local/ranking';
import { type Column, Table } from './table';
import { count, print } from './terminal';
import { shortened } from './text';

const NAMES_SHOWN = 2;

function few(names: readonly string[]): string {
  const more = names.length - NAMES_SHOWN;
  return names.slice(0, NAMES_SHOWN).join(', ') + (more > 0 ? ` +${more}` : '');
}

function percent(share: number): string {
  return share < 0.001 ? '<0.1%' : `${(share * 100).toFixed(1)}%`;
}

function closedBy({ findings, worstCve, cveIds, title }: RankedFix): string {
  const others = cveIds.length > 1 ? ` +${cveIds.length - 1}` : '';
  return `${findings}: ${worstCve ? worstCve + others : shortened(title, 44)}`;
}

const COLUMNS: Column<RankedFix>[] = [
  { heading: 'RISK', cell: ({ riskShare }) => percent(riskShare), alignRight: true },
  { heading: 'BAND', cell: ({ band }) => band },
  { heading: 'FIX', cell: ({ action }) => action, narrowest: 18 },
  {
    heading: 'CLOSES',
    cell: closedBy,
    narrowest: 15,
  },
  {
    heading: 'ASSETS',
    cell: ({ assets, owners }) => few(assets) + (owners.length > 0 ? ` (${few(owners)})` : ''),
    narrowest: 14,
  },
  { heading: 'DEADLINE', cell: ({ dueAt }) => dueAt?.slice(0, 10) ?? 'none' },
];

/** Returns a line that sums the plan up. */
export async function printFixTable(
  { fixes, withoutFix }: { fixes: RankedFix[]; withoutFix: number },
  most: number,
  width: number | null,
): Promise<string> {
  const shown = fixes.slice(0, most);
  const table = new Table(COLUMNS, shown, width);
  if (shown.length > 0) await print(`\n${table.heading()}${shown.map(table.row, table).join('')}`);
  return [
    `${count(fixes.length, 'fix', 'fixes')}, each with the share of all risk that it removes.`,
    ...(shown.length < fixes.length ? [`Showing the first ${shown.length}; --limit shows more.`] : []),
    ...(withoutFix > 0 ? [`No fix is known for ${count(withoutFix, 'finding')}.`] : []),
  ].join(' ');
}
