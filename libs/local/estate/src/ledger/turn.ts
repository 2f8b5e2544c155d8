import { type Clock, type Database, type Lock, queryOne, Refusal } from '@trisage/server/platform';
import { randomUUID } from 'node:crypto';
import type { LedgerTableName } from './ledger-table';

const LOCK = 'findings';
const TURN_MS = 400;

/** For a statement's condition. What is staged need not reach the disk yet: a commit flushes all that came before it. */
export const WITHOUT_FLUSH = `(SELECT set_config('synchronous_commit', 'off', true)) = 'off'`;

/** For a query on `ledger`, in a statement whose `$1` is the writer and `$2` the change. */
export const IS_STILL_WRITER = `writer = $1 AND EXISTS (SELECT FROM ledger_change WHERE id = $2 AND slot IS NOT NULL FOR SHARE)`;

type LastIds = Partial<Record<LedgerTableName, number>>;

/** The right to write and to hand out ids, which one change has at a time across all processes. */
export class Turn {
  /** In `ledger.writer` while the turn lasts. PostgreSQL can free a lock without telling its holder. */
  readonly writer = randomUUID();
  readonly lastIds: LastIds = {};
  private lock: Lock | null = null;
  private startedAt = 0;

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  get isUsedUp(): boolean {
    return this.clock.elapsedMs() - this.startedAt > TURN_MS;
  }

  async begin(): Promise<void> {
    this.lock = await this.database.lockInTurn(LOCK);
    this.startedAt = this.clock.elapsedMs();
    const { lastIds } = await queryOne<{ lastIds: LastIds }>(
      this.database,
      `UPDATE ledger SET writer = $1 WHERE ${WITHOUT_FLUSH} RETURNING last_ids AS "lastIds"`,
      [this.writer],
    );
    for (const [table, id] of Object.entries(lastIds) as [LedgerTableName, number][])
      this.lastIds[table] = Math.max(id, this.lastIds[table] ?? 0);
  }

  async end(): Promise<void> {
    const { lock } = this;
    this.lock = null;
    await lock?.release();
  }
}

/** Takes the rows of a statement that asked for the writer to be this one. */
export function assertStillWriter(rows: unknown[]): void {
  if (rows.length === 0)
    throw new Refusal('unavailable', 'The lock on the findings was lost, so the change was not made.');
}
