import { distinct } from '@trisage/collections';
import { CVSS_SEVERITIES, type CvssSeverity } from '@trisage/cve-model';
import type { TermRange } from '@trisage/server/catalog';

/** What a CVE is filtered and ordered by. */
export interface IndexEntry extends TermRange {
  key: number;
  score: number;
  cvss: number;
  /** In minutes since 1970. */
  published: number;
  severity: CvssSeverity | null;
  rejected: boolean;
}

export interface TableArrays {
  cells: Float64Array;
  poolOfRow: Int32Array;
  pools: Uint32Array[];
}

const [KEY, SCORE, CVSS, PUBLISHED, START, END, SEVERITY, REJECTED, WIDTH] = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const SEVERITIES = [...CVSS_SEVERITIES, null];

/**
 * Entries as rows of numbers, outside the heap. As objects they would slow every garbage collection,
 * and raise the amount of garbage that V8 lets pile up between two.
 */
export class EntryTable {
  private readonly rows = new Map<number, number>();
  /** By row. Null where the entry was deleted. */
  private pools: (Uint32Array | null)[] = [];
  private cells: Float64Array = new Float64Array(WIDTH);

  /** A copy of the table as it is now. The pools are shared, since they never change. */
  toArrays(): TableArrays {
    const pools = distinct(this.pools).filter((pool) => pool !== null);
    const places = new Map(pools.map((pool, place) => [pool, place]));
    const poolOfRow = new Int32Array(this.pools.length);
    this.pools.forEach((pool, row) => (poolOfRow[row] = (pool && places.get(pool)) ?? -1));
    return { cells: this.cells.slice(0, this.pools.length * WIDTH), poolOfRow, pools };
  }

  /** For an empty table. */
  takeArrays({ cells, poolOfRow, pools }: TableArrays): void {
    if (poolOfRow.length === 0) return;
    this.cells = cells;
    this.pools = Array.from(poolOfRow, (place) => pools[place] ?? null);
    for (let row = 0; row < poolOfRow.length; row++) this.rows.set(cells[row * WIDTH + KEY] ?? 0, row);
  }

  get isEmpty(): boolean {
    return this.pools.length === 0;
  }

  set({ key, score, cvss, published, pool, start, end, severity, rejected }: IndexEntry): void {
    const row = this.rows.get(key) ?? this.pools.length;
    if ((row + 1) * WIDTH > this.cells.length) {
      const wider = new Float64Array(this.cells.length * 2);
      wider.set(this.cells);
      this.cells = wider;
    }
    this.rows.set(key, row);
    this.pools[row] = pool;
    const cells = [key, score, cvss, published, start, end, SEVERITIES.indexOf(severity), Number(rejected)];
    this.cells.set(cells, row * WIDTH);
  }

  delete(key: number): void {
    const row = this.rows.get(key);
    if (row !== undefined) this.pools[row] = null;
  }

  /** Takes the given scores, and at their end deletes the entries that got none. */
  async replaceScores(pages: AsyncIterable<[key: number, score: number][]>): Promise<void> {
    const isScored = new Uint8Array(this.pools.length);
    for await (const pairs of pages) {
      for (const [key, score] of pairs) {
        const row = this.rows.get(key);
        if (row === undefined) continue;
        this.cells[row * WIDTH + SCORE] = score;
        isScored[row] = 1;
      }
    }
    isScored.forEach((scored, row) => {
      if (!scored) this.pools[row] = null;
    });
  }

  /** One object stands for each entry in turn, so `visit` must not keep it. */
  forEach(visit: (entry: Readonly<IndexEntry>) => void): void {
    const { cells, pools } = this;
    const entry = {} as IndexEntry;
    for (let row = 0, at = 0; row < pools.length; row++, at += WIDTH) {
      const pool = pools[row];
      if (!pool) continue;
      entry.pool = pool;
      entry.key = cells[at + KEY] ?? 0;
      entry.score = cells[at + SCORE] ?? 0;
      entry.cvss = cells[at + CVSS] ?? 0;
      entry.published = cells[at + PUBLISHED] ?? 0;
      entry.start = (cells[at + START] ?? 0) | 0;
      entry.end = (cells[at + END] ?? 0) | 0;
      entry.severity = SEVERITIES[cells[at + SEVERITY] ?? -1] ?? null;
      entry.rejected = cells[at + REJECTED] === 1;
      visit(entry);
    }
  }
}
