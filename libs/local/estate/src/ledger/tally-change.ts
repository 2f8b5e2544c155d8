import { inBatches } from '@trisage/collections';
import { rowsAsSelect, type Sql } from '@trisage/server/platform';

const IDS_PER_QUERY = 2_000;

interface Difference {
  measure: string;
  subject: string;
  band: string;
  severity: string;
  amount: number;
}

/** What one change does to `finding_tally`, which spares the metrics from reading every finding. */
export class TallyChange {
  private readonly findingIds = new Set<number>();
  private readonly differences = new Map<string, Difference>();

  constructor(private readonly generation: number) {}

  touch(ids: readonly number[]): void {
    for (const id of ids) this.findingIds.add(id);
  }

  /** Once every row is staged. It reads in short queries, so that the commit has only the sums to write. */
  async workOut(sql: Sql): Promise<void> {
    for (const ids of inBatches([...this.findingIds], IDS_PER_QUERY)) {
      const rows = await sql.query<Difference>(
        `SELECT measure, subject, band, severity, sum(CASE WHEN born = $2 THEN amount ELSE -amount END)::bigint AS amount
         FROM finding_entry WHERE id = ANY($1) AND $2 IN (born, ended) GROUP BY 1, 2, 3, 4`,
        [ids, this.generation],
      );
      for (const row of rows) {
        const key = [row.measure, row.subject, row.band, row.severity].join();
        this.differences.set(key, { ...row, amount: row.amount + (this.differences.get(key)?.amount ?? 0) });
      }
    }
  }

  /** A CVE's row takes the generation even when its sum stays, which tells the triage queue what to look at. */
  async apply(sql: Sql): Promise<void> {
    const rows = [...this.differences.values()].filter(
      ({ measure, amount }) => amount !== 0 || measure === 'cve',
    );
    if (rows.length === 0) return;
    const { select, values } = rowsAsSelect<Difference>(
      {
        measure: ['text', ({ measure }) => measure],
        subject: ['text', ({ subject }) => subject],
        band: ['text', ({ band }) => band],
        severity: ['text', ({ severity }) => severity],
        amount: ['bigint', ({ amount }) => amount],
        generation: ['integer', () => this.generation],
      },
      rows,
    );
    await sql.query(
      `INSERT INTO finding_tally AS held ${select} ON CONFLICT (measure, subject, band, severity)
       DO UPDATE SET amount = held.amount + excluded.amount, generation = excluded.generation`,
      values,
    );
  }
}
