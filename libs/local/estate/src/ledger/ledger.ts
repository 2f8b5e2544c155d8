import { type Platform, queryOne } from '@trisage/server/platform';
import { type LastIds, LedgerChange } from './ledger-change';
import type { LedgerTableName } from './ledger-table';

const LOCK = 'findings';
const VACUUM_AFTER_ROWS = 2_000;

/**
 * The only way to change imports, assets and findings. Changes run one at a time across all processes,
 * and each is seen whole or not at all, however large. Inside one, reads still show the state before it.
 */

export class Ledger {
  private readonly unvacuumedRows = new Map<LedgerTableName, number>();
  private readonly listeners: (() => void)[] = [];
  private vacuuming: Promise<void> = Promise.resolve();

  constructor(private readonly platform: Platform) {}

  change<T>(work: (change: LedgerChange) => Promise<T>, { dryRun = false } = {}): Promise<T> {
    const { database, log } = this.platform;
    return database.withLock(LOCK, async () => {
      const { generation, writer, lastIds } = await queryOne<{
        generation: number;
        writer: string | null;
        lastIds: LastIds;
      }>(database, 'SELECT generation, writer, last_ids AS "lastIds" FROM ledger');
      if (writer) await new LedgerChange(database, generation + 1, lastIds, false).sweepAbandoned();

      const change = new LedgerChange(database, generation + 1, lastIds, dryRun);
      const result = await work(change);
      await change.commit();
      // The change stands from here on. What is left undone, the next one sweeps.
      await change
        .finish()
        .catch((err: unknown) => log.warn({ err }, 'Replaced rows could not be deleted yet'));
      this.vacuumSoon(change);
      if (change.touched.has('finding')) for (const listener of this.listeners) listener();
      return result;
    });
  }

  /** For changes to findings that this process makes. */
  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  /** Waits for the housekeeping that follows a large change. */
  idle(): Promise<void> {
    return this.vacuuming;
  }

  private vacuumSoon({ touched }: LedgerChange): void {
    for (const [name, rows] of touched)
      this.unvacuumedRows.set(name, (this.unvacuumedRows.get(name) ?? 0) + rows);
    const due = [...this.unvacuumedRows]
      .filter(([, rows]) => rows >= VACUUM_AFTER_ROWS)
      .map(([name]) => name);
    if (due.length === 0) return;
    for (const name of due) this.unvacuumedRows.delete(name);
    this.vacuuming = this.vacuuming
      .then(() =>
        this.platform.database.vacuum(['ledger', 'finding_tally', ...due.map((name) => `${name}_row`)]),
      )
      .catch((err: unknown) => this.platform.log.warn({ err }, 'The findings tables could not be vacuumed'));
  }
}
