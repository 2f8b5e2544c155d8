import { cveKey } from '@trisage/cve-model';
import {
  type CveIntel,
  readScorePairs,
  readSearchRows,
  readSearchState,
  type SearchRow,
  termsOf,
} from '@trisage/server/catalog';
import { type Database, Mutex } from '@trisage/server/platform';
import { score } from '@trisage/tris-scoring';
import { EntryTable, type IndexEntry } from './entry-table';
import { readIndexFile, writeIndexFile } from './index-file';

const ROWS_PER_READ = 2_000;
const SCORES_PER_READ = 10_000;
const TERM_BYTES = Uint32Array.BYTES_PER_ELEMENT;
/** Sorts below every known value. */
const UNKNOWN = -1;

/**
 * The catalog's search rows, in memory. Scanning them is quicker than a text index is for a common word,
 * and costs a sync only one narrow row for each CVE.
 */
export class SearchIndex {
  readonly entries = new EntryTable();
  private readonly turns = new Mutex();
  private position = 0;
  private scoredFor: string | null = null;

  constructor(
    private readonly database: Database,
    private readonly stopping: AbortSignal,
  ) {}

  /** Starts from the file, if nothing is read yet and the file is of this version. Says whether it did. */
  load(path: string, version: string): Promise<boolean> {
    return this.turns.run(async () => {
      const saved = this.position === 0 && (await readIndexFile(path, version));
      if (!saved) return false;
      this.entries.takeArrays(saved.arrays);
      ({ position: this.position, scoredFor: this.scoredFor } = saved.state);
      return true;
    });
  }

  async save(path: string, version: string): Promise<void> {
    const { arrays, ...state } = await this.turns.run(async () => ({
      position: this.position,
      scoredFor: this.scoredFor,
      arrays: this.entries.toArrays(),
    }));
    await writeIndexFile(path, version, state, arrays);
  }

  /** Reads what any process has written since the last call. */
  catchUp(): Promise<void> {
    return this.turns.run(async () => {
      const { last, scoredFor } = await readSearchState(this.database);
      // A scoring pass moves scores and can drop a CVE, without touching the search rows.
      if (scoredFor !== this.scoredFor && !this.entries.isEmpty)
        await this.entries.replaceScores(this.readScores());
      this.scoredFor = scoredFor;
      while (this.position < last) {
        this.stopping.throwIfAborted();
        const upTo = Math.min(last, this.position + ROWS_PER_READ);
        this.take(await readSearchRows(this.database, this.position, upTo));
        this.position = upTo;
      }
    });
  }

  private take(rows: readonly SearchRow[]): void {
    const bytes = new Uint8Array(rows.reduce((sum, { terms }) => sum + terms.length, 0));
    const pool = new Uint32Array(bytes.buffer);
    let end = 0;
    for (const { key, terms, score, cvss, publishedAt, severity, rejected } of rows) {
      const start = end;
      bytes.set(terms, start * TERM_BYTES);
      end += terms.length / TERM_BYTES;
      if (score === null) this.entries.delete(key);
      else {
        this.entries.set({
          key,
          pool,
          start,
          end,
          score,
          cvss: cvss ?? UNKNOWN,
          published: publishedAt ?? UNKNOWN,
          severity,
          rejected: rejected === true,
        });
      }
    }
  }

  private async *readScores(): AsyncGenerator<[key: number, score: number][]> {
    for (let after: number | undefined = -1; after !== undefined;) {
      this.stopping.throwIfAborted();
      const pairs = await readScorePairs(this.database, after, SCORES_PER_READ);
      yield pairs;
      after = pairs.at(-1)?.[0];
    }
  }
}

export function entryOf(intel: CveIntel): IndexEntry {
  const { id, cvss, publishedAt, severity, status } = intel.record;
  const pool = termsOf(intel);
  return {
    key: cveKey(id),
    pool,
    start: 0,
    end: pool.length,
    score: score(intel.signals).exact,
    cvss: cvss?.score ?? UNKNOWN,
    published: publishedAt ? Math.round(Date.parse(publishedAt) / 60_000) : UNKNOWN,
    severity,
    rejected: status === 'rejected',
  };
}
