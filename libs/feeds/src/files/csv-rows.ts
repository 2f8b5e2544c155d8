import { type CsvRow, type HeaderTest, InputError, readCsv } from '@trisage/text-streams';
import type { Tally } from './tally';

/** Passes on each row. A CSV has no end mark, so a short last row with no line break is the only sign of a cut. */
export async function forEachCsvRow(
  text: AsyncIterable<string>,
  isHeader: HeaderTest,
  tally: Tally,
  use: (row: CsvRow, place: string) => void,
): Promise<void> {
  let lastCharacter = '';
  let width = 0;

  async function* watched(): AsyncIterable<string> {
    for await (const chunk of text) {
      lastCharacter = chunk.at(-1) ?? lastCharacter;
      yield chunk;
    }
  }

  function measuringHeader(cells: string[]): boolean {
    const found = isHeader(cells);
    if (found) width = Math.max(width, cells.length);
    return found;
  }

  function pass(row: CsvRow): void {
    // An unquoted "0,5" makes two cells, and would be read as 0.
    const spills = row.cells.length > width && row.cells.slice(width).some((cell) => cell.trim() !== '');
    if (spills) tally.skip(`line ${row.line}`, 'the row has more cells than the header');
    else use(row, `line ${row.line}`);
  }

  let held: CsvRow | undefined;
  for await (const rows of readCsv(watched(), { isHeader: measuringHeader })) {
    for (const row of rows) {
      if (held) pass(held);
      held = row;
    }
  }
  if (held?.short && lastCharacter !== '\n' && lastCharacter !== '\r') {
    throw new InputError('the last row is cut short', `line ${held.line}`);
  }
  if (held) pass(held);
}
