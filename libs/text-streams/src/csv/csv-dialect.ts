import type { Options } from 'csv-parse';
import { parse } from 'csv-parse/sync';
import { MAX_VALUE_CHARS } from '../limits';
import { LINE_BREAK } from '../read-lines';

export interface CsvHeader {
  cells: string[];
  delimiter: string;
  line: number;
  /** Where the header starts in the text. */
  offset: number;
  preamble: string[][];
}

const DELIMITERS = [',', ';', '\t'];
const DELIMITER_HINT = /^"?sep=(.)"?[,;\s]*$/i;
const MAX_TITLE_LINES = 1000;

export function parserOptions(delimiter: string): Options {
  return {
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    ltrim: true,
    max_record_size: MAX_VALUE_CHARS,
  };
}

export function isBlank(cells: string[]): boolean {
  return cells.every((cell) => cell.trim() === '');
}

/** Goes line by line, so that a stray quote or another delimiter in a title cannot hide the header. */
export function findCsvHeader(head: string, isHeader: (cells: string[]) => boolean): CsvHeader | null {
  const titles: string[] = [];
  let delimiters = DELIMITERS;
  let offset = 0;
  for (const [index, text] of head.split(LINE_BREAK, MAX_TITLE_LINES).entries()) {
    offset = head.indexOf(text, offset);
    const hint = DELIMITER_HINT.exec(text)?.[1];
    if (hint) {
      delimiters = [hint];
    } else {
      const [widest] = delimiters
        .map((delimiter) => ({ delimiter, cells: cellsOf(text, delimiter) }))
        .filter(({ cells }) => !isBlank(cells) && isHeader(cells))
        .sort((a, b) => b.cells.length - a.cells.length);
      if (widest) {
        const preamble = titles.map((title) => cellsOf(title, widest.delimiter));
        return { ...widest, line: index + 1, offset, preamble: preamble.filter((cells) => !isBlank(cells)) };
      }
      titles.push(text);
    }
    offset += text.length;
  }
  return null;
}

function cellsOf(line: string, delimiter: string): string[] {
  return (quotedCellsOf(line, delimiter) ?? line.split(delimiter)).map((cell) => cell.trim());
}

function quotedCellsOf(line: string, delimiter: string): string[] | undefined {
  try {
    return line.includes('"') ? parse(line, parserOptions(delimiter))[0] : undefined;
  } catch {
    return undefined;
  }
}
