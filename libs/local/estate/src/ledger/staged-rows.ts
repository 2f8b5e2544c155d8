import { distinct, getOrCreate, inBatches } from '@trisage/collections';
import type { Database, Sql } from '@trisage/server/platform';
import { LEDGER_TABLES, type LedgerTableName } from './ledger-table';
import { WITHOUT_FLUSH } from './turn';

const IDS_PER_STATEMENT = 2_000;

/** The ids of the rows that one step of a change inserted and ended. */
export class StagedRows {
  readonly inserted = new Map<LedgerTableName, number[]>();
  readonly ended = new Map<LedgerTableName, number[]>();
  /** Takes the step out of the change's tallies. */
  untally = (): void => undefined;

  add(kind: 'inserted' | 'ended', table: LedgerTableName, ids: readonly number[]): void {
    getOrCreate(this[kind], table, () => []).push(...ids);
  }

  idsIn(table: LedgerTableName): number[] {
    return distinct([...(this.inserted.get(table) ?? []), ...(this.ended.get(table) ?? [])]);
  }

  /** Leaves the tables as if the step had not been made. */
  async takeBack(sql: Sql, changeId: number): Promise<void> {
    for (const [table, ids] of this.inserted)
      await forIds(sql, `DELETE FROM ${table}_row WHERE born = $1`, changeId, ids);
    for (const [table, ids] of this.ended)
      await forIds(sql, `UPDATE ${table}_row SET ended = NULL WHERE ended = $1`, changeId, ids);
    this.untally();
  }
}

/** Deletes the rows that a committed change replaced. */
export async function deleteEnded(
  database: Database,
  changeId: number,
  steps: readonly StagedRows[],
): Promise<void> {
  let deleted = 0;
  for (const table of LEDGER_TABLES)
    for (const some of inBatches(
      steps.flatMap(({ ended }) => ended.get(table) ?? []),
      IDS_PER_STATEMENT,
    )) {
      if ((deleted += some.length) >= IDS_PER_STATEMENT) await database.giveWay();
      await forIds(database, `DELETE FROM ${table}_row WHERE ended = $1`, changeId, some);
    }
}

async function forIds(sql: Sql, statement: string, changeId: number, ids: readonly number[]): Promise<void> {
  for (const some of inBatches(ids, IDS_PER_STATEMENT))
    await sql.query(`${statement} AND id = ANY($2) AND ${WITHOUT_FLUSH}`, [changeId, some]);
}
