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

/** Keeps the findings in step with the clock, and with the catalog whichever process synced it. */
export class Maintenance {
  readonly follower: Follower;
  readonly dependents: (() => Promise<void>)[] = [];

  constructor(
    private readonly platform: Platform,
    private readonly catalog: OverlaidCatalog,
    private readonly editor: Editor,
  ) {
    this.follower = new Follower(platform, 'The findings could not be re-scored', () => this.pass());
  }

  start(): void {
    this.follower.start(POLL_MS);
  }

  private async pass(): Promise<void> {
    await this.reevaluateWhere('f.lapses_at <= $1 ORDER BY f.lapses_at');
    await this.rescoreIfBehind();
    await this.reevaluateWhere(`f.state = 'open' AND NOT f.overdue AND f.due_at < $1 ORDER BY f.due_at`);
    await logBreaches(this.platform);
    await Promise.all(this.dependents.map((dependent) => dependent()));
  }

  private async rescoreIfBehind(): Promise<void> {
    const { database, stopping } = this.platform;
    const basis = `${TRIS_VERSION} ${await this.catalog.revision()}`;
    const { scoredFor } = await queryOne<{ scoredFor: string | null }>(
      database,
      'SELECT scored_for AS "scoredFor" FROM ledger',
    );
    if (scoredFor === basis) return;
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
