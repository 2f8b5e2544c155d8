import { getOrCreate, inBatches } from '@trisage/collections';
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
  private readonly differences = new Map<string, Difference>();

  /** Adds what the change has staged for these findings. Returns the function that takes that back. */
  async add(sql: Sql, changeId: number, findingIds: readonly number[]): Promise<() => void> {
    const [sums, amounts]: [Difference[], number[]] = [[], []];
    for (const ids of inBatches(findingIds, IDS_PER_QUERY)) {
      const rows = await sql.query<Difference>(
        `SELECT measure, subject, band, severity, sum(CASE WHEN born = $2 THEN amount ELSE -amount END)::bigint AS amount
         FROM finding_entry WHERE id = ANY($1) AND $2 IN (born, ended) GROUP BY 1, 2, 3, 4`,
        [ids, changeId],
      );
      for (const row of rows) {
        const key = [row.measure, row.subject, row.band, row.severity].join();
        const sum = getOrCreate(this.differences, key, () => ({ ...row, amount: 0 }));
        sum.amount += row.amount;
        sums.push(sum);
        amounts.push(row.amount);
      }
    }
    return () => sums.forEach((sum, at) => (sum.amount -= amounts[at] ?? 0));
  }

  /** A CVE's row takes the generation even when its sum stays, which tells the triage queue what to look at. */
  async apply(sql: Sql, generation: number): Promise<void> {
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
        generation: ['integer', () => generation],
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
