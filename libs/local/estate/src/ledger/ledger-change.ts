import { inBatches } from '@trisage/collections';
import { type Columns, type Database, insertRows, Refusal, type Sql } from '@trisage/server/platform';
import { randomUUID } from 'node:crypto';
import { LEDGER_TABLES, type LedgerTable, type LedgerTableName } from './ledger-table';
import { TallyChange } from './tally-change';

const ROWS_PER_TRANSACTION = 300;
const IDS_PER_TRANSACTION = 2_000;

export type LastIds = Partial<Record<LedgerTableName, number>>;

/** One change to the findings, written in short transactions and unseen until it commits. */
export class LedgerChange {
  /** How many rows were written or ended in each table. */
  readonly touched = new Map<LedgerTableName, number>();
  private readonly writer = randomUUID();
  private readonly ended = new Map<LedgerTableName, number[]>();
  private readonly committedWith: ((sql: Sql) => Promise<void>)[] = [];
  private readonly tallies: TallyChange;
  private begun = false;

  constructor(
    private readonly database: Database,
    private readonly generation: number,
    private readonly lastIds: LastIds,
    /** A dry run works everything out and writes nothing. */
    private readonly dryRun: boolean,
  ) {
    this.tallies = new TallyChange(generation);
  }

  nextId(table: LedgerTableName): number {
    return (this.lastIds[table] = (this.lastIds[table] ?? 0) + 1);
  }

  async insert<Row extends { id: number }>(table: LedgerTable<Row>, rows: readonly Row[]): Promise<void> {
    const columns: Columns<Row> = {
      id: ['integer', ({ id }) => id],
      born: ['integer', () => this.generation],
      ...table.columns,
    };
    for (const batch of inBatches(rows, ROWS_PER_TRANSACTION)) {
      await this.stage((sql) => insertRows(sql, `${table.name}_row`, columns, batch));
      this.count(
        table.name,
        batch.map(({ id }) => id),
      );
    }
  }

  async remove({ name }: { name: LedgerTableName }, ids: readonly number[]): Promise<void> {
    for (const batch of inBatches(ids, IDS_PER_TRANSACTION)) {
      await this.stage((sql) =>
        sql.query(`UPDATE ${name}_row SET ended = $1 WHERE id = ANY($2) AND born < $1`, [
          this.generation,
          batch,
        ]),
      );
      this.count(name, batch);
      const ended = this.ended.get(name) ?? [];
      ended.push(...batch);
      this.ended.set(name, ended);
    }
  }

  async replace<Row extends { id: number }>(table: LedgerTable<Row>, rows: readonly Row[]): Promise<void> {
    await this.remove(
      table,
      rows.map(({ id }) => id),
    );
    await this.insert(table, rows);
  }

  /** One short transaction of this change. */
  async stage(work: (sql: Sql) => Promise<unknown>): Promise<void> {
    if (this.dryRun) return;
    if (!this.begun) await this.database.query('UPDATE ledger SET writer = $1', [this.writer]);
    this.begun = true;
    await this.database.transaction(async (sql) => {
      // Staged rows need not reach the disk one by one: the final commit flushes all that came before it.
      const own = await sql.query(
        `SELECT set_config('synchronous_commit', 'off', true) FROM ledger WHERE writer = $1 FOR SHARE`,
        [this.writer],
      );
      assertStillWriter(own);
      await work(sql);
    });
  }

  /** A small write outside the ledger that stands or falls with this change. */
  withCommit(work: (sql: Sql) => Promise<void>): void {
    this.committedWith.push(work);
  }

  async commit(): Promise<void> {
    if (!this.begun) return;
    await this.tallies.workOut(this.database);
    await this.database.transaction(async (sql) => {
      assertStillWriter(
        await sql.query('UPDATE ledger SET generation = $2, last_ids = $3 WHERE writer = $1 RETURNING 1', [
          this.writer,
          this.generation,
          JSON.stringify(this.lastIds),
        ]),
      );
      for (const work of this.committedWith) await work(sql);
      await this.tallies.apply(sql);
    });
  }

  /** Deletes the rows that the committed change replaced. */
  async finish(): Promise<void> {
    if (!this.begun) return;
    for (const [name, ids] of this.ended) {
      for (const batch of inBatches(ids, IDS_PER_TRANSACTION)) {
        await this.stage((sql) =>
          sql.query(`DELETE FROM ${name}_row WHERE id = ANY($2) AND ended = $1`, [this.generation, batch]),
        );
      }
    }
    await this.database.query('UPDATE ledger SET writer = NULL WHERE writer = $1', [this.writer]);
  }

  /** Clears up after a change that did not get to its end, whether or not it committed. */
  async sweepAbandoned(): Promise<void> {
    for (const name of LEDGER_TABLES) {
      const table = `${name}_row`;
      const some = (condition: string): string =>
        `ctid = ANY(ARRAY(SELECT ctid FROM ${table} WHERE ${condition} LIMIT ${IDS_PER_TRANSACTION})) RETURNING 1`;
      for (const statement of [
        `DELETE FROM ${table} WHERE ${some('born >= $1 OR ended < $1')}`,
        `UPDATE ${table} SET ended = NULL WHERE ${some('ended >= $1')}`,
      ]) {
        let rows: unknown[] = [];
        do await this.stage(async (sql) => (rows = await sql.query(statement, [this.generation])));
        while (rows.length === IDS_PER_TRANSACTION);
      }
    }
    await this.finish();
  }

  private count(table: LedgerTableName, ids: readonly number[]): void {
    if (this.dryRun) return;
    this.touched.set(table, (this.touched.get(table) ?? 0) + ids.length);
    if (table === 'finding') this.tallies.touch(ids);
  }
}

/** A PostgreSQL restart frees the lock without telling its holder, and another writer may then have begun. */
function assertStillWriter(rows: unknown[]): void {
  if (rows.length === 0)
    throw new Refusal('unavailable', 'The lock on the findings was lost, so the change was not made.');
}
