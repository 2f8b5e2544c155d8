import { inBatches } from '@trisage/collections';
import type { Database, Lock, Queryable } from '@trisage/server/platform';
import { setImmediate as yieldToIo } from 'node:timers/promises';
import type { LedgerTable, LedgerTableName } from './ledger-table';
import { type Claims, IS_OPEN, type OpenChanges, type Progress } from './open-changes';
import { deleteEnded, StagedRows } from './staged-rows';
import { TallyChange } from './tally-change';
import { assertStillWriter, IS_STILL_WRITER, type Turn, WITHOUT_FLUSH } from './turn';
import { WriteBatch } from './write-batch';

/** On the embedded database, every other query waits for a statement. A finding is mostly three rows, two of them small. */
const ROWS_PER_STATEMENT = 1_400;
const ROWS_PER_WRITE = 450;
const LOGGED_COMMITS = 1_000;

export interface ChangeOptions {
  /** A dry run works everything out and writes nothing. */
  dryRun: boolean;
  /** It takes rows over from open changes, which then do those assets again. */
  isEdit: boolean;
  claimsOf(): Promise<Claims>;
}

/** One change to the findings, written in short transactions and unseen until it commits. */
export class LedgerChange {
  /** How many rows were written or ended in each table. */
  readonly touched = new Map<LedgerTableName, number>();
  /** For what the change has read that others may have outdated. */
  onNewTurn: (() => Promise<void>) | undefined;
  private readonly assetIds = new Set<number>();
  private readonly committedAnyway: ((sql: Queryable) => Promise<void>)[] = [];
  private readonly committedWith: ((sql: Queryable) => Promise<void>)[] = [];
  private readonly tallies = new TallyChange();
  private readonly steps = new Set<StagedRows>();
  private readonly eventsBefore: number;
  private step = new StagedRows();
  private batch = new WriteBatch();
  /** What the database is still doing for this change. */
  private writing: Promise<unknown> = Promise.resolve();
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
    for (const some of inBatches(rows, ROWS_PER_WRITE))
      await this.queue(
        'inserted',
        table.name,
        some.map(({ id }) => id),
        (batch) => batch.insert(table, some),
      );
  }

  async remove({ name }: { name: LedgerTableName }, ids: readonly number[]): Promise<void> {
    for (const some of inBatches(ids, ROWS_PER_WRITE))
      await this.queue('ended', name, some, (batch) => batch.end(name, some));
  }

  async replace<Row extends { id: number }>(table: LedgerTable<Row>, rows: readonly Row[]): Promise<void> {
    await this.remove(
      table,
      rows.map(({ id }) => id),
    );
    await this.insert(table, rows);
  }

  /** One short transaction of this change. */
  async stage(write: (sql: Queryable, changeId: number) => Promise<unknown>): Promise<void> {
    if (this.options.dryRun) return;
    await this.writing;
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

  /** The same, for what must be stored even if the change itself writes no row. */
  alsoCommit(work: (sql: Queryable) => Promise<void>): void {
    this.withCommit(work);
    if (!this.options.dryRun) this.committedAnyway.push(work);
  }

  /** Begins to stage all that was written since the last step ended, and returns it as one step. */
  async endStep(): Promise<StagedRows> {
    const { step } = this;
    this.steps.add(step);
    this.step = new StagedRows();
    await this.flush(
      async (id) => (step.untally = await this.tallies.add(this.database, id, step.idsIn('finding'))),
    );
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
    await this.onNewTurn?.();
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
    await this.writing;
    if (!this.registration) {
      if (this.committedAnyway.length === 0) return;
      return this.database.transaction(async (sql) => {
        for (const work of this.committedAnyway) await work(sql);
      });
    }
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
      await this.writing.catch(() => undefined);
      // After a failed commit, only the database knows whether it stands.
      if (!this.isCommitted) return;
      await deleteEnded(this.database, id, [...this.steps]);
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
    write: (batch: WriteBatch) => void,
  ): Promise<void> {
    if (this.options.dryRun) return;
    if (this.batch.rows + ids.length > ROWS_PER_STATEMENT) await this.flush();
    this.step.add(kind, table, ids);
    this.touched.set(table, (this.touched.get(table) ?? 0) + ids.length);
    // Working the rows out and encoding them each take a while, so requests are answered in between.
    await yieldToIo();
    write(this.batch);
  }

  /** Waits for the batch before, but not for this one. Whatever waits for it next gets its failure. */
  private async flush(andThen?: (changeId: number) => Promise<unknown>): Promise<void> {
    const { batch, database, turn, options } = this;
    // A step's last batch is never empty, since a batch is sent early only to make room.
    if (batch.rows === 0) return;
    this.batch = new WriteBatch();
    await this.writing;
    const id = await this.register();
    this.writing = batch.run(database, turn.writer, id, options.isEdit).then((assetIds) => {
      for (const assetId of assetIds) this.assetIds.add(assetId);
      return andThen?.(id);
    });
    this.writing.catch(() => undefined);
    await yieldToIo();
  }
}
