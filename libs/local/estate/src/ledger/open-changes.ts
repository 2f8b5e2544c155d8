import { inBatches } from '@trisage/collections';
import type { Database, Lock, Sql } from '@trisage/server/platform';
import { setTimeout as delay } from 'node:timers/promises';
import { LEDGER_TABLES } from './ledger-table';
import { assertStillWriter, type Turn, WITHOUT_FLUSH } from './turn';

const POLL_MS = 100;
const ROWS_PER_SWEEP = 2_000;
/** For a query on `ledger_change`: begun, not committed, and its process is alive. */
export const IS_OPEN = `slot IS NOT NULL AND id = ANY((SELECT pending FROM ledger)::integer[])`;

/** The match keys of the assets that a change writes. Null stands for all. */
export type Claims = string[] | null;

export interface Progress {
  task: string;
  unit: 'assets' | 'findings';
  done: number;
  total: number;
}

/** The changes that have begun to write, in whichever process. Each holds a numbered lock, which shows that it is alive. */
export class OpenChanges {
  constructor(private readonly database: Database) {}

  /** From here on the change's rows are unseen, until it commits. The lock is to be held until they are cleared up. */
  async register(turn: Turn, claims: Claims, eventsBefore: number): Promise<{ id: number; lock: Lock }> {
    let [slot, lock] = [-1, null as Lock | null];
    while (!lock) lock = await this.trySlot(++slot);
    try {
      const rows = await this.database.query<{ id: number }>(
        `WITH gone AS (UPDATE ledger_change SET slot = NULL WHERE slot = $2),
           own AS (
             UPDATE ledger SET last_change = last_change + 1, pending = pending || (last_change + 1)
             WHERE writer = $1 AND ${WITHOUT_FLUSH} RETURNING last_change)
         INSERT INTO ledger_change (id, slot, claims, events_before) SELECT last_change, $2, $3, $4 FROM own RETURNING id`,
        [turn.writer, slot, claims, eventsBefore],
      );
      assertStillWriter(rows);
      return { id: rows[0]?.id ?? 0, lock };
    } catch (error) {
      await lock.release();
      throw error;
    }
  }

  /** An open change that may write the same assets. Claims are worked out only if there is a change to compare with. */
  async conflictWith(claimsOf: () => Promise<Claims>): Promise<number | null> {
    if ((await this.database.query(`SELECT FROM ledger_change WHERE ${IS_OPEN}`)).length === 0) return null;
    const [other] = await this.database.query<{ id: number }>(
      `SELECT id FROM ledger_change WHERE ${IS_OPEN} AND (
         $1::text[] IS NULL OR claims IS NULL OR EXISTS (SELECT FROM unnest(claims) AS key WHERE key = ANY($1))) LIMIT 1`,
      [await claimsOf()],
    );
    return other?.id ?? null;
  }

  async waitFor(id: number): Promise<void> {
    do {
      await delay(POLL_MS);
      await this.markAbandoned();
    } while (
      (await this.database.query(`SELECT FROM ledger_change WHERE id = $1 AND ${IS_OPEN}`, [id])).length > 0
    );
  }

  /** Clears up after the changes that did not get to their end, whether or not they committed. It holds up no edit. */
  async sweep(): Promise<void> {
    if (!(await this.markAbandoned())) return;
    await this.database.withLock('findings-sweep', async () => {
      const abandoned = await this.database.query<{ id: number; isPending: boolean }>(
        'SELECT id, id = ANY(pending) AS "isPending" FROM ledger_change, ledger WHERE slot IS NULL',
      );
      for (const { id, isPending } of abandoned) {
        for (const name of LEDGER_TABLES) {
          await this.inParts(`${name}_row`, isPending ? 'born' : 'ended', id, `DELETE FROM ${name}_row`);
          if (isPending)
            await this.inParts(`${name}_row`, 'ended', id, `UPDATE ${name}_row SET ended = NULL`);
        }
        await this.forget(id);
      }
    });
  }

  /** Once no row is left that only the change's id keeps unseen. */
  async forget(id: number): Promise<void> {
    await this.database.query(
      `WITH own AS (UPDATE ledger SET pending = array_remove(pending, $1) WHERE $1 = ANY(pending))
       DELETE FROM ledger_change WHERE id = $1 AND ${WITHOUT_FLUSH}`,
      [id],
    );
  }

  /** Returns whether any is abandoned. */
  private async markAbandoned(): Promise<boolean> {
    const changes = await this.database.query<{ id: number; slot: number | null }>(
      'SELECT id, slot FROM ledger_change',
    );
    let isAny = false;
    for (const { id, slot } of changes) {
      const lock = slot === null ? null : await this.trySlot(slot);
      if (lock)
        await this.database
          .query('UPDATE ledger_change SET slot = NULL WHERE id = $1', [id])
          .finally(() => lock.release());
      isAny ||= slot === null || lock !== null;
    }
    return isAny;
  }

  private trySlot(slot: number): Promise<Lock | null> {
    return this.database.tryLock(`findings-slot-${slot}`);
  }

  private async inParts(table: string, column: string, id: number, statement: string): Promise<void> {
    const rows = await this.database.query<{ id: number }>(`SELECT id FROM ${table} WHERE ${column} = $1`, [
      id,
    ]);
    for (const some of inBatches(rows, ROWS_PER_SWEEP))
      await this.database.transaction(async (sql) => {
        // An edit may be ending the same rows in another order, and it locks the ledger first.
        await sql.query(`SELECT FROM ledger WHERE ${WITHOUT_FLUSH} FOR UPDATE`);
        await sql.query(`${statement} WHERE id = ANY($2) AND ${column} = $1`, [
          id,
          some.map((row) => row.id),
        ]);
      });
  }
}

/** The long changes and the re-scoring that are under way. */
export function readProgress(sql: Sql): Promise<Progress[]> {
  return sql.query(
    `(SELECT task, 'assets' AS unit, done, total FROM ledger_change WHERE ${IS_OPEN} AND task IS NOT NULL ORDER BY id)
     UNION ALL SELECT 'Scoring again with new intelligence', 'findings', rescored, to_rescore FROM ledger WHERE rescored < to_rescore`,
  );
}
