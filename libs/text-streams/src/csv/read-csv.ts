import { CsvError, Parser } from 'csv-parse';
import { peekText } from '../head';
import { InputError } from '../input-error';
import { checkLimit } from '../limits';
import { LINE_BREAK } from '../read-lines';
import { transformInBatches } from '../transform-in-batches';
import { type CsvHeader, findCsvHeader, isBlank, parserOptions } from './csv-dialect';
import { CsvColumns, CsvRow } from './csv-row';

export interface CsvOptions {
  /** Gets trimmed cells, and may be asked about one line once per delimiter. */
  isHeader: (cells: string[]) => boolean;
  /** Gets each row above the header that is not blank. */
  onPreamble?: (cells: string[]) => void;
}

const HEADER_SEARCH_CHARS = 256 * 1024;
const UNCLOSED_QUOTE = 'a quoted cell is never closed (the file may be cut off)';

/** Streams the rows below the header, without blank ones, repeats of the header and Markdown's fences. */
export async function* readCsv(source: AsyncIterable<string>, options: CsvOptions): AsyncIterable<CsvRow[]> {
  const { head, text, close } = await peekText(source, HEADER_SEARCH_CHARS);
  try {
    if (head.trim() === '') throw new InputError('the file is empty');
    const header = findCsvHeader(head, options.isHeader);
    if (!header) throw new InputError('the file has no header row with the expected columns');
    // A spreadsheet can add thousands of columns with no name.
    checkLimit('columns', header.cells.findLastIndex(Boolean) + 1, `line ${header.line}`);
    for (const cells of header.preamble) options.onPreamble?.(cells);
    yield* readRows(skip(text, header.offset), header);
  } finally {
    await close();
  }
}

async function* readRows(text: AsyncIterable<string>, header: CsvHeader): AsyncIterable<CsvRow[]> {
  const columns = new CsvColumns(header.cells);
  const isHeaderAgain = (cells: string[]): boolean =>
    header.cells.every((name, index) => cells[index]?.trim() === name);
  // Counted here because the parser's own `info` option costs an object per row.
  let line = header.line;
  try {
    for await (const records of transformInBatches<string[]>(
      text,
      new Parser(parserOptions(header.delimiter)),
    )) {
      const rows: CsvRow[] = [];
      for (const cells of records) {
        if (line > header.line && !isBlank(cells) && !isHeaderAgain(cells) && !isCodeFence(cells))
          rows.push(new CsvRow(line, cells, columns));
        for (const cell of cells) {
          if (!cell.includes('\n') && !cell.includes('\r')) continue;
          if (ranIntoLaterCell(cell, header.delimiter)) throw new InputError(UNCLOSED_QUOTE, `line ${line}`);
          line += cell.split(LINE_BREAK).length - 1;
        }
        line++;
      }
      if (rows.length > 0) yield rows;
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const isUnclosed = error.code === 'CSV_QUOTE_NOT_CLOSED';
    throw new InputError(
      isUnclosed ? UNCLOSED_QUOTE : `the row is malformed (${error.code})`,
      `line ${line}`,
    );
  }
}

/**
 * Tolerating stray quotes lets an unclosed cell swallow rows, up to the quote that opens some later cell.
 * The parser then leaves both quotes in the text.
 */
function ranIntoLaterCell(cell: string, delimiter: string): boolean {
  if (!cell.startsWith('"')) return false;
  const quoted = cell.slice(1, Math.max(1, cell.indexOf('"', 1)));
  return LINE_BREAK.test(quoted) && [delimiter, '\n', '\r'].includes(quoted.slice(-1));
}

function isCodeFence(cells: string[]): boolean {
  return cells.length === 1 && cells[0]?.trim() === '```';
}

async function* skip(text: AsyncIterable<string>, chars: number): AsyncIterable<string> {
  let left = chars;
  for await (const chunk of text) {
    if (chunk.length > left) yield chunk.slice(left);
    left = Math.max(0, left - chunk.length);
  }
}
