export function toCsv(rows: string[][]): string {
  return rows.map((cells) => `${cells.map(quoteIfNeeded).join(',')}\n`).join('');
}

function quoteIfNeeded(cell: string): string {
  return /[",\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
}
