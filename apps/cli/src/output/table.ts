import { oneLine } from './terminal';
import { wrap } from './text';

const GAP = '  ';

export interface Column<Row> {
  heading: string;
  cell(row: Row): string;
  /** It may be narrowed to this to fit the terminal. */
  narrowest?: number;
  alignRight?: boolean;
}

/** On a terminal, long cells wrap so that the table fits. Elsewhere each row is one line, for grep. */
export class Table<Row> {
  private readonly widths: number[];

  /** The sample sets the columns' widths, so that the other rows can be printed as they come. */
  constructor(
    private readonly columns: readonly Column<Row>[],
    sample: readonly Row[],
    private readonly terminalWidth: number | null,
  ) {
    this.widths = columns.map(({ heading, cell }) =>
      Math.max(heading.length, ...sample.map((row) => oneLine(cell(row)).length)),
    );
    if (terminalWidth !== null) this.narrowTo(terminalWidth - GAP.length * (columns.length - 1));
  }

  /** False when even the narrowest columns are too wide for the terminal. */
  get fits(): boolean {
    return this.widths.reduce((sum, width) => sum + GAP.length + width) <= (this.terminalWidth ?? Infinity);
  }

  heading(): string {
    return this.lines(this.columns.map(({ heading }) => heading));
  }

  row(row: Row): string {
    return this.lines(this.columns.map(({ cell }) => oneLine(cell(row))));
  }

  private narrowTo(available: number): void {
    const { widths, columns } = this;
    while (widths.reduce((sum, width) => sum + width) > available) {
      const slack = widths.map((width, at) => width - (columns[at]?.narrowest ?? width));
      const widest = slack.indexOf(Math.max(...slack));
      if ((slack[widest] ?? 0) <= 0) return;
      widths[widest] = (widths[widest] ?? 0) - 1;
    }
  }

  private lines(cells: string[]): string {
    const wrapped = cells.map((cell, at) =>
      this.terminalWidth === null ? [cell] : wrap(cell, this.widths[at] ?? 1),
    );
    let text = '';
    for (let line = 0; wrapped.some((cell) => line < cell.length); line++) {
      const parts = wrapped.map((cell, at) => {
        const [part, width] = [cell[line] ?? '', this.widths[at] ?? 0];
        return this.columns[at]?.alignRight ? part.padStart(width) : part.padEnd(width);
      });
      text += `${parts.join(GAP).trimEnd()}\n`;
    }
    return text;
  }
}
