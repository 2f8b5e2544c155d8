import { getOrCreate, inBatches } from '@trisage/collections';
import type { Sql } from '@trisage/server/platform';
import type { LedgerTableName } from './ledger-table';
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
    return [...new Set([...(this.inserted.get(table) ?? []), ...(this.ended.get(table) ?? [])])];
  }

  /** Leaves the tables as if the step had not been made. */
  async takeBack(sql: Sql, changeId: number): Promise<void> {
    await forEach(sql, changeId, this.inserted, (table) => `DELETE FROM ${table}_row WHERE born = $1`);
    await forEach(
      sql,
      changeId,
      this.ended,
      (table) => `UPDATE ${table}_row SET ended = NULL WHERE ended = $1`,
    );
    this.untally();
  }
}

/** Deletes the rows that a committed change replaced. */
export function deleteEnded(sql: Sql, changeId: number, steps: Iterable<StagedRows>): Promise<void> {
  const all = new StagedRows();
  for (const { ended } of steps)
    for (const [table, ids] of ended)
      for (const some of inBatches(ids, IDS_PER_STATEMENT)) all.add('ended', table, some);
  return forEach(sql, changeId, all.ended, (table) => `DELETE FROM ${table}_row WHERE ended = $1`);
}

async function forEach(
  sql: Sql,
  changeId: number,
  idsByTable: ReadonlyMap<LedgerTableName, number[]>,
  statementOf: (table: LedgerTableName) => string,
): Promise<void> {
  for (const [table, ids] of idsByTable)
    for (const some of inBatches(ids, IDS_PER_STATEMENT))
      await sql.query(`${statementOf(table)} AND id = ANY($2) AND ${WITHOUT_FLUSH}`, [changeId, some]);
}
