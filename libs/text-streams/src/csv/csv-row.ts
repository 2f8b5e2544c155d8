import { getOrCreate } from '@trisage/collections';

/** Finds columns by name, regardless of case, spaces and punctuation. Of two alike, the first counts. */
export class CsvColumns {
  private readonly byPlainName: string[];
  private readonly found = new Map<string, number>();

  constructor(readonly header: readonly string[]) {
    this.byPlainName = header.map(plainName);
  }

  indexOf(name: string): number {
    return getOrCreate(this.found, name, () => this.byPlainName.indexOf(plainName(name)));
  }
}

export class CsvRow {
  constructor(
    /** Where the row starts. */
    readonly line: number,
    readonly cells: string[],
    private readonly columns: CsvColumns,
  ) {}

  get header(): readonly string[] {
    return this.columns.header;
  }

  /** Whether it has fewer cells than the header, as the last row of a cut-off file may. */
  get short(): boolean {
    return this.cells.length < this.columns.header.length;
  }

  /** The first of these columns that has a value in this row, trimmed. */
  get(...names: string[]): string | null {
    for (const name of names) {
      const index = this.columns.indexOf(name);
      const value = index < 0 ? null : this.cells[index]?.trim();
      if (value) return value;
    }
    return null;
  }

  /** Whether the header has this column. */
  has(name: string): boolean {
    return this.columns.indexOf(name) >= 0;
  }
}

/** A column's name as `CsvRow` compares it: `CVE ID` and `cve_id` are both `cveid`. */
export function plainName(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}
