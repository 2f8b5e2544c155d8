import type { Block, Cell, Column, Fact, Figure, TextStyle } from './document';
import { number } from './text';

const styled =
  (style: TextStyle) =>
  (...sentences: (string | false | null)[]): Block => ({
    kind: 'text',
    style,
    text: sentences.filter(Boolean).join(' '),
  });

/** Each of these joins the sentences that apply. */
export const paragraph = styled('body');
export const lead = styled('lead');
export const note = styled('note');
export const subheading = styled('subheading');
export const code = styled('code');

export function list(...items: (string | false | null)[]): Block {
  return { kind: 'list', items: items.flatMap((item) => item || []) };
}

export function figures(...all: Figure[]): Block {
  return { kind: 'figures', figures: all };
}

export function facts(...all: Fact[]): Block {
  return { kind: 'facts', facts: all };
}

export interface ColumnOf<Row> extends Column {
  cell(row: Row): Cell;
}

export function column<Row>(heading: string, width: number, cell: (row: Row) => Cell): ColumnOf<Row> {
  return { heading, width, cell };
}

export function numeric<Row>(heading: string, width: number, of: (row: Row) => number | Cell): ColumnOf<Row> {
  const cell = (row: Row): Cell => {
    const value = of(row);
    return typeof value === 'number' ? number(value) : value;
  };
  return { heading, width, numeric: true, cell };
}

interface TableOptions {
  /** Said in place of a table with no rows. */
  empty: string;
  /** How many rows there are, if not all were given. */
  total?: number;
  most?: number;
  /** Where the rest can be had. */
  rest?: string;
}

/** A table that says so when it is cut. */
export function table<Row>(
  all: readonly Row[],
  columns: readonly ColumnOf<Row>[],
  { empty, total = all.length, most = Infinity, rest }: TableOptions,
): Block[] {
  const shown = all.slice(0, most);
  if (shown.length === 0) return [paragraph(empty)];
  const block: Block = {
    kind: 'table',
    columns: columns.map(({ cell, ...heading }) => heading),
    rows: shown.map((row) => columns.map(({ cell }) => cell(row))),
  };
  return shown.length < total
    ? [note(`This table shows the first ${number(shown.length)} of ${number(total)}.`, rest ?? null), block]
    : [block];
}
