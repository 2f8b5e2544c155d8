import { groupBy, maxBy } from '@trisage/collections';
import { hasCsvHeader, InputError, plainName, readCsv } from '@trisage/text-streams';
import { Readable } from 'node:stream';
import { cell, isTotalsRow } from '../../common/csv-reports';
import { MAX_NAME_CHARS, label } from '../../common/texts';
import { guessColumns } from './guess';
import { wordKey } from './mapping';

/** Enough for every word of a column of ratings or states. */
const MOST_VALUES = 20;
const MOST_ROWS = 5_000;
const MIN_COLUMNS = 2;

export interface CsvColumn {
  name: string;
  /** Its first different values. */
  values: string[];
}

/** The cells of a header that can be told apart by name. Of two alike, the first counts. */
export function columnsIn(cells: readonly string[]): string[] {
  const named = cells.filter((name) => name.length <= MAX_NAME_CHARS && plainName(name) !== '');
  return [...groupBy(named, plainName).values()].flatMap(([first]) => label(first) ?? []);
}

/**
 * The header of a table of which nothing is known: the row with the most familiar names, or else the first
 * well-filled row of the usual width. Null if the text is no table.
 */
export function guessHeader(head: string): string[] | null {
  const rows: string[][] = [];
  hasCsvHeader(head, /./, (cells) => {
    if (cells.length >= MIN_COLUMNS) rows.push([...cells]);
    return false;
  });
  const alike =
    maxBy([...groupBy(rows, ({ length }) => length).values()], (some) => some.flat().length) ?? [];
  const familiar = (cells: string[]): number => Object.keys(guessColumns(cells)).length;
  const best = maxBy(rows, familiar);
  if (best && familiar(best) >= MIN_COLUMNS) return best;
  if (alike.length < 2) return null;
  const fullest = Math.max(MIN_COLUMNS, ...alike.map((cells) => cells.filter(Boolean).length * 0.75));
  return alike.find((cells) => columnsIn(cells).length >= fullest) ?? null;
}

/** A table's columns with some of their values, from the start of its text. */
export async function sampleColumns(head: string): Promise<CsvColumn[]> {
  const header = guessHeader(head);
  const isHeader = (cells: string[]): boolean => cells.join('\n') === header?.join('\n');
  if (!header) throw new InputError('the file is not a CSV table with a row of column names');

  const columns = columnsIn(header).map((name) => ({ name, values: new Map<string, string>() }));
  let count = 0;
  try {
    for await (const rows of readCsv(Readable.from([head]), { isHeader })) {
      for (const row of rows.filter((one) => !isTotalsRow(one) && ++count <= MOST_ROWS))
        for (const { name, values } of columns) {
          const value = values.size < MOST_VALUES ? label(cell(row, name)) : null;
          if (value !== null && !values.has(wordKey(value))) values.set(wordKey(value), value);
        }
      if (count >= MOST_ROWS) break;
    }
  } catch (error) {
    // The text may end inside a cell. A real fault is reported when the file is imported.
    if (!(error instanceof InputError) || count === 0) throw error;
  }
  return columns.map(({ name, values }) => ({ name, values: [...values.values()] }));
}
