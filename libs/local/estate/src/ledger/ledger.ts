import type { Platform } from '@trisage/server/platform';
import { LedgerChange } from './ledger-change';
import type { LedgerTableName } from './ledger-table';
import { type Claims, OpenChanges } from './open-changes';
import { Turn } from './turn';

const VACUUM_AFTER_ROWS = 2_000;

export interface LedgerOptions {
  /**
   * Which long changes it must wait for. `exclusive`, the default, waits for all. A function gives the match keys of
   * the assets that it writes, and it waits for those that share one. An `edit` waits for none: it only replaces
   * findings or assets' settings, all in one turn.
   */
  access?: 'exclusive' | 'edit' | (() => Promise<string[]>);
  dryRun?: boolean;
}

/**
 * The only way to change imports, assets and findings. Each change is seen whole or not at all, however large, and
 * inside one, reads show only what is committed. Changes write in turns, so a short one never waits for a long one.
 */
export class Ledger {
  private readonly openChanges: OpenChanges;
  private readonly unvacuumedRows = new Map<LedgerTableName, number>();
  private readonly listeners: (() => void)[] = [];
  private vacuuming: Promise<void> = Promise.resolve();

  constructor(private readonly platform: Platform) {
    this.openChanges = new OpenChanges(platform.database);
  }

  async change<T>(work: (change: LedgerChange) => Promise<T>, options: LedgerOptions = {}): Promise<T> {
    const { access = 'exclusive', dryRun = false } = options;
    const { database, clock, log } = this.platform;
    const isEdit = access === 'edit';
    const claimsOf = async (): Promise<Claims> =>
      typeof access === 'function' ? access() : isEdit ? [] : null;
    const turn = new Turn(database, clock);
    let change: LedgerChange | undefined;
    let result: T;
    try {
      await (isEdit || dryRun ? turn.begin() : this.admit(turn, claimsOf));
      change = new LedgerChange(database, this.openChanges, turn, { dryRun, isEdit, claimsOf });
      result = await work(change);
      await change.commit();
    } finally {
      await turn.end();
      // What is left undone is unseen, and a later sweep deletes it.
      await change
        ?.close()
        .catch((err: unknown) => log.warn({ err }, 'Replaced rows could not be deleted yet'));
    }
    this.vacuumSoon(change);
    if (change.touched.has('finding')) for (const listener of this.listeners) listener();
    return result;
  }

  sweep(): Promise<void> {
    return this.openChanges.sweep();
  }

  /** For changes to findings that this process makes. */
  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  /** Waits for the housekeeping that follows a large change. */
  idle(): Promise<void> {
    return this.vacuuming;
  }

  private async admit(turn: Turn, claimsOf: () => Promise<Claims>): Promise<void> {
    await this.sweep();
    for (;;) {
      await turn.begin();
      const other = await this.openChanges.conflictWith(claimsOf);
      if (other === null) return;
      await turn.end();
      await this.openChanges.waitFor(other);
    }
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
        this.platform.database.vacuum([
          'ledger',
          'ledger_change',
          'finding_tally',
          ...due.map((name) => `${name}_row`),
        ]),
      )
      .catch((err: unknown) => this.platform.log.warn({ err }, 'The findings tables could not be vacuumed'));
  }
}
