import { SYSTEM } from '@trisage/local/identity';
import { Follower, type Platform, queryOne } from '@trisage/server/platform';
import type { IntelSource } from '../intel-source';
import type { Ledger } from '../ledger/ledger';
import { selectFindings } from '../tables/findings.table';
import type { Editor } from '../writes/editor';
import { logBreaches } from './breach-log';
import type { ExploitedProducts } from './exploited-products';
import { rematch } from './rematch';
import { FINDINGS_PER_EDIT, isBehind, rescore, type ScoringLag } from './rescore';

const POLL_MS = 15_000;

/** Keeps the findings in step with the clock, and with the catalog whichever process synced it. */
export class Maintenance extends Follower<ScoringLag> {
  constructor(
    platform: Platform,
    private readonly intel: IntelSource,
    private readonly ledger: Ledger,
    private readonly editor: Editor,
    private readonly exploitedProducts: ExploitedProducts,
  ) {
    super(platform, { failure: 'The findings could not be re-scored', everyMs: POLL_MS });
  }

  /** Never null, because time always passes. */
  protected async lag(): Promise<ScoringLag> {
    const { scoredFor } = await queryOne<Pick<ScoringLag, 'scoredFor'>>(
      this.platform.database,
      'SELECT scored_for AS "scoredFor" FROM ledger',
    );
    return { scoredFor, revision: await this.intel.revision() };
  }

  protected async apply(lag: ScoringLag): Promise<void> {
    await this.ledger.sweep();
    await this.reevaluateWhere('f.lapses_at <= $1 ORDER BY f.lapses_at');
    await rematch(this.platform, this.editor, this.intel.packageAdvisories);
    if (isBehind(lag))
      await this.platform.database.withLock('findings-rescore', () => this.rescoreIfBehind(), this.signal);
    await this.reevaluateWhere(`f.state = 'open' AND NOT f.overdue AND f.due_at < $1 ORDER BY f.due_at`);
    await logBreaches(this.platform);
    await this.exploitedProducts.catchUp(lag.revision);
  }

  private async rescoreIfBehind(): Promise<void> {
    // Another replica may just have done it.
    const lag = await this.lag();
    if (isBehind(lag)) await rescore(this.platform, this.editor, this.intel, lag);
  }

  /** For what the passing of time changes. In the condition, `$1` is now. */
  private async reevaluateWhere(condition: string): Promise<void> {
    const { database, clock, stopping } = this.platform;
    while (
      (await database.query(`SELECT FROM finding f WHERE ${condition} LIMIT 1`, [clock.now()])).length > 0
    ) {
      stopping.throwIfAborted();
      const written = await this.editor.edit(
        SYSTEM,
        async (edit) =>
          edit.reevaluate(
            await selectFindings(edit.sql, `WHERE ${condition} LIMIT ${FINDINGS_PER_EDIT}`, [edit.now]),
          ),
        { access: 'edit' },
      );
      if (written.length < FINDINGS_PER_EDIT) return;
    }
  }
}
