import { inBatches } from '@trisage/collections';
import {
  type Columns,
  type Database,
  insertRows,
  type Lock,
  type Queryable,
  queryOne,
} from '@trisage/server/platform';
import { ASSET_COLUMNS, type LedgerTable, type LedgerTableName } from './ledger-table';
import { type Claims, IS_OPEN, type OpenChanges, type Progress } from './open-changes';
import { deleteEnded, IDS_PER_STATEMENT, StagedRows } from './staged-rows';
import { TallyChange } from './tally-change';
import { assertStillWriter, type Turn, WITHOUT_FLUSH } from './turn';

/** On the embedded database, every other query waits for a transaction. */
const ROWS_PER_TRANSACTION = 400;
const LOGGED_COMMITS = 1_000;
/** In a statement whose `$1` is the writer and `$2` the change. */
const IS_STILL_WRITER = `writer = $1 AND EXISTS (SELECT FROM ledger_change WHERE id = $2 AND slot IS NOT NULL FOR SHARE)`;

export interface ChangeOptions {
  /** A dry run works everything out and writes nothing. */
  dryRun: boolean;
  /** It takes rows over from open changes, which then do those assets again. */
  isEdit: boolean;
  claimsOf(): Promise<Claims>;
}

type Write = (sql: Queryable, changeId: number) => Promise<unknown>;

/** One change to the findings, written in short transactions and unseen until it commits. */
export class LedgerChange {
  /** How many rows were written or ended in each table. */
  readonly touched = new Map<LedgerTableName, number>();
  private readonly assetIds = new Set<number>();
  private readonly committedWith: ((sql: Queryable) => Promise<void>)[] = [];
  private readonly tallies = new TallyChange();
  private readonly steps = new Set<StagedRows>();
  private readonly eventsBefore: number;
  private step = new StagedRows();
  private queued = { writes: [] as Write[], rows: 0 };
  private registration: { id: number; lock: Lock } | null = null;
  private isCommitted = false;

  constructor(
    private readonly database: Database,
    private readonly openChanges: OpenChanges,
    private readonly turn: Turn,
    private readonly options: ChangeOptions,
  ) {
    this.eventsBefore = turn.lastIds.finding_change ?? 0;
  }

  nextId(table: LedgerTableName): number {
    const { lastIds } = this.turn;
    return (lastIds[table] = (lastIds[table] ?? 0) + 1);
  }

  async insert<Row extends { id: number }>(table: LedgerTable<Row>, rows: readonly Row[]): Promise<void> {
    const assetIdOf =
      table.name === 'asset' ? ({ id }: Row) => id : table.columns[ASSET_COLUMNS[table.name] ?? '']?.[1];
    for (const batch of inBatches(rows, ROWS_PER_TRANSACTION)) {
      if (assetIdOf) for (const row of batch) this.assetIds.add(assetIdOf(row) as number);
      await this.queue(
        'inserted',
        table.name,
        batch.map(({ id }) => id),
        (sql, changeId) => {
          const columns: Columns<Row> = {
            id: ['integer', ({ id }) => id],
            born: ['integer', () => changeId],
            ...table.columns,
          };
          return insertRows(sql, `${table.name}_row`, columns, batch);
        },
      );
    }
  }

  async remove({ name }: { name: LedgerTableName }, ids: readonly number[]): Promise<void> {
    for (const batch of inBatches(ids, IDS_PER_STATEMENT))
      await this.queue('ended', name, batch, (sql, changeId) => this.end(sql, changeId, name, batch));
  }

  async replace<Row extends { id: number }>(table: LedgerTable<Row>, rows: readonly Row[]): Promise<void> {
    await this.remove(
      table,
      rows.map(({ id }) => id),
    );
    await this.insert(table, rows);
  }

  /** One short transaction of this change. */
  async stage(write: Write): Promise<void> {
    if (this.options.dryRun) return;
    const id = await this.register();
    await this.database.transaction(async (sql) => {
      const own = `SELECT FROM ledger WHERE ${IS_STILL_WRITER} AND ${WITHOUT_FLUSH} FOR SHARE`;
      assertStillWriter(await sql.query(own, [this.turn.writer, id]));
      await write(sql, id);
    });
  }

  /** A small write outside the ledger that stands or falls with this change. */
  withCommit(work: (sql: Queryable) => Promise<void>): void {
    this.committedWith.push(work);
  }

  /** Stages all that was written since the last step ended, and returns it as one step. */
  async endStep(): Promise<StagedRows> {
    await this.flush();
    const { step, registration } = this;
    if (registration)
      step.untally = await this.tallies.add(this.database, registration.id, step.idsIn('finding'));
    this.steps.add(step);
    this.step = new StagedRows();
    return step;
  }

  async takeBack(step: StagedRows): Promise<void> {
    await this.stage((sql, id) => step.takeBack(sql, id));
    this.steps.delete(step);
  }

  /** Between steps: lets the other changes have a turn, if this one's is used up. Returns the assets that were edited. */
  async shareTurn(progress: Progress): Promise<number[]> {
    const { turn, database } = this;
    if (!turn.isUsedUp) return [];
    await this.stage((sql, id) =>
      sql.query(
        `WITH shown AS (UPDATE ledger_change SET task = $3, done = $4, total = $5, stale_assets = '{}' WHERE id = $1)
         UPDATE ledger SET last_ids = $2`,
        [id, JSON.stringify(turn.lastIds), progress.task, progress.done, progress.total],
      ),
    );
    await turn.end();
    await turn.begin();
    if (!this.registration) return [];
    const rows = await database.query<{ assetIds: number[] }>(
      `SELECT stale_assets AS "assetIds" FROM ledger_change WHERE id = $1 AND ${IS_OPEN}`,
      [this.registration.id],
    );
    assertStillWriter(rows);
    return rows[0]?.assetIds ?? [];
  }

  async commit(): Promise<void> {
    await this.endStep();
    if (!this.registration) return;
    const { id } = this.registration;
    await this.database.transaction(async (sql) => {
      const rows = await sql.query<{ generation: number }>(
        `UPDATE ledger SET generation = generation + 1, last_ids = $3, pending = array_remove(pending, $2), unlogged = unlogged || $2::integer
         WHERE ${IS_STILL_WRITER} RETURNING generation`,
        [this.turn.writer, id, JSON.stringify(this.turn.lastIds)],
      );
      assertStillWriter(rows);
      const generation = rows[0]?.generation ?? 0;
      await sql.query(
        `WITH old AS (DELETE FROM ledger_log WHERE generation <= $1 - ${LOGGED_COMMITS}) INSERT INTO ledger_log VALUES ($1, $2)`,
        [generation, [...this.assetIds]],
      );
      for (const work of this.committedWith) await work(sql);
      await this.tallies.apply(sql, generation);
    });
    this.isCommitted = true;
  }

  /** Deletes the rows that the change replaced or, if it failed, leaves it to be swept. It needs no turn. */
  async close(): Promise<void> {
    if (!this.registration) return;
    const { id, lock } = this.registration;
    try {
      // After a failed commit, only the database knows whether it stands.
      if (!this.isCommitted) return;
      await deleteEnded(this.database, id, this.steps);
      await this.openChanges.forget(id);
    } finally {
      await lock.release();
    }
  }

  private async register(): Promise<number> {
    this.registration ??= await this.openChanges.register(
      this.turn,
      await this.options.claimsOf(),
      this.eventsBefore,
    );
    return this.registration.id;
  }

  private async queue(
    kind: 'inserted' | 'ended',
    table: LedgerTableName,
    ids: number[],
    write: Write,
  ): Promise<void> {
    if (this.options.dryRun) return;
    if (this.queued.rows + ids.length > ROWS_PER_TRANSACTION) await this.flush();
    this.step.add(kind, table, ids);
    this.touched.set(table, (this.touched.get(table) ?? 0) + ids.length);
    this.queued.writes.push(write);
    this.queued.rows += ids.length;
  }

  private async flush(): Promise<void> {
    const { writes } = this.queued;
    this.queued = { writes: [], rows: 0 };
    if (writes.length > 0)
      await this.stage(async (sql, id) => {
        for (const write of writes) await write(sql, id);
      });
  }

  /** Through the view, so that it ends the committed rows, also those that an open or abandoned change has marked. */
  private async end(sql: Queryable, changeId: number, table: LedgerTableName, ids: number[]): Promise<void> {
    const { assetIds } = await queryOne<{ assetIds: number[] }>(
      sql,
      `WITH ended AS (UPDATE ${table} SET ended = $1 WHERE id = ANY($2) RETURNING ${ASSET_COLUMNS[table] ?? 'NULL::integer'} AS id)
       SELECT ARRAY(SELECT DISTINCT id FROM ended WHERE id IS NOT NULL) AS "assetIds"`,
      [changeId, ids],
    );
    for (const id of assetIds) this.assetIds.add(id);
    if (this.options.isEdit)
      await sql.query(
        `UPDATE ledger_change SET stale_assets = stale_assets || $2::integer[] WHERE id <> $1 AND ${IS_OPEN}`,
        [changeId, assetIds],
      );
  }
}
