import { SYSTEM } from '@trisage/local/identity';
import type { OverlaidCatalog } from '@trisage/local/overlay';
import { Follower, type Platform, queryOne } from '@trisage/server/platform';
import { TRIS_VERSION } from '@trisage/tris-scoring';
import { selectFindings } from '../tables/findings.table';
import type { Editor } from '../writes/editor';
import { logBreaches } from './breach-log';
import { rescorePage } from './rescore';

const PAGE_SIZE = 1_000;
const POLL_MS = 15_000;

type Lag = { scoredFor: string | null; basis: string };

/** Keeps the findings in step with the clock, and with the catalog whichever process synced it. */
export class Maintenance extends Follower<Lag> {
  constructor(
    platform: Platform,
    private readonly catalog: OverlaidCatalog,
    private readonly editor: Editor,
  ) {
    super(platform, { failure: 'The findings could not be re-scored', everyMs: POLL_MS });
  }

  /** Never null, because time always passes. */
  protected async lag(): Promise<Lag> {
    const { scoredFor } = await queryOne<Pick<Lag, 'scoredFor'>>(
      this.platform.database,
      'SELECT scored_for AS "scoredFor" FROM ledger',
    );
    return { scoredFor, basis: `${TRIS_VERSION} ${await this.catalog.revision()}` };
  }

  protected async apply({ scoredFor, basis }: Lag): Promise<void> {
    await this.reevaluateWhere('f.lapses_at <= $1 ORDER BY f.lapses_at');
    if (scoredFor !== basis) await this.rescore(basis);
    await this.reevaluateWhere(`f.state = 'open' AND NOT f.overdue AND f.due_at < $1 ORDER BY f.due_at`);
    await logBreaches(this.platform);
  }

  private async rescore(basis: string): Promise<void> {
    const { database, stopping } = this.platform;
    const page = (after: number): Promise<number | null> =>
      this.editor.edit(SYSTEM, (edit) => rescorePage(edit, after));
    for (let after: number | null = 0; after !== null; after = await page(after)) stopping.throwIfAborted();
    await database.query('UPDATE ledger SET scored_for = $1', [basis]);
  }

  /** For what the passing of time changes. In the condition, `$1` is now. */
  private async reevaluateWhere(condition: string): Promise<void> {
    const { database, clock, stopping } = this.platform;
    while (
      (await database.query(`SELECT FROM finding f WHERE ${condition} LIMIT 1`, [clock.now()])).length > 0
    ) {
      stopping.throwIfAborted();
      const written = await this.editor.edit(SYSTEM, async (edit) =>
        edit.reevaluate(await selectFindings(edit.sql, `WHERE ${condition} LIMIT ${PAGE_SIZE}`, [edit.now])),
      );
      if (written.length < PAGE_SIZE) return;
    }
  }
}
