import { type CsvRow, type HeaderTest, InputError, readCsv } from '@trisage/text-streams';
import type { Warnings } from './warnings';

// Exporters put an apostrophe before whatever a spreadsheet would take for a formula.
const FORMULA_GUARD = /^'(?=[-+=@\s]|$)/;
const NO_VALUE = /^(?:-|n\/a|null|)$/i;

/** The first of these columns that has a real value, not a placeholder for none. */
export function cell(row: CsvRow, ...names: readonly string[]): string | null {
  for (const name of names) {
    const value = row.get(name)?.replace(FORMULA_GUARD, '').trim() ?? '';
    if (!NO_VALUE.test(value)) return value;
  }
  return null;
}

/** What a spreadsheet puts under a table. Its sums would pass for a rule's number and a rating. */
export function isTotalsRow({ cells }: CsvRow): boolean {
  const [first = '', ...others] = cells.filter((text) => text.trim() !== '');
  return /^\s*(?:grand |sub)?totals?:?\s*$/i.test(first) && others.every((text) => /^[\d\s.,-]+$/.test(text));
}

/** The row is still read: leaving it out would close its finding. */
export function noteIfMisaligned(row: CsvRow, warnings: Warnings): boolean {
  const isMisaligned = row.short || row.cells.slice(row.header.length).some((text) => text.trim() !== '');
  if (isMisaligned) warnings.add('Rows whose cells do not line up with the header', row.line);
  return isMisaligned;
}

/** CSV has no closing mark, so a last row that lacks cells is the only sign of a cut between two cells. */
export function refuseIfCutOff(lastRow: CsvRow | null): void {
  if (!lastRow?.short) return;
  throw new InputError(
    `the last row has ${lastRow.cells.length} of ${lastRow.header.length} cells (the file may be cut off)`,
    `line ${lastRow.line}`,
  );
}

/** Reads a report that is one table. */
export async function forEachRow(
  text: AsyncIterable<string>,
  isHeader: HeaderTest,
  read: (row: CsvRow) => void,
): Promise<void> {
  let lastRow: CsvRow | null = null;
  for await (const rows of readCsv(text, { isHeader }))
    for (const row of rows) if (!isTotalsRow(row)) read((lastRow = row));
  refuseIfCutOff(lastRow);
}
