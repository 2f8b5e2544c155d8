import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { toCve } from '@trisage/intel/lookup';
import { Catalog, ChangeLog, type Edition, SettledCatalog } from '@trisage/server/catalog';
import { Follower, notFound, Platform } from '@trisage/server/platform';
import { TRIS_VERSION } from '@trisage/tris-scoring';
import { BoardListeners } from '../board-listeners';
import type { Board } from './board.dto';
import { advance, crossesEpssModels, type Standing } from './standing';

/** Publishes the board whenever the catalog has changed and no sync is under way. */
@Injectable()
export class BoardPublisher implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly follower: Follower;
  private held = { revision: -1, body: '' };

  constructor(
    private readonly platform: Platform,
    private readonly catalog: Catalog,
    private readonly settled: SettledCatalog,
    private readonly changes: ChangeLog,
    private readonly listeners: BoardListeners,
  ) {
    this.follower = new Follower(platform, 'The board could not be published', () => this.publishIfBehind());
  }

  onApplicationBootstrap(): void {
    this.follower.start();
  }

  onModuleDestroy(): Promise<void> {
    return this.follower.stop();
  }

  async json(): Promise<string> {
    await this.follower.catchUpBriefly();
    const [newer] = await this.platform.database.query<{ revision: number; body: string }>(
      'SELECT revision, body FROM board WHERE revision <> $1',
      [this.held.revision],
    );
    this.held = newer ?? this.held;
    if (!this.held.body)
      throw notFound('There is no board yet. It is published when the first sync has finished.');
    return this.held.body;
  }

  private async publishIfBehind(): Promise<void> {
    if (!(await this.isBehind(await this.catalog.revision()))) return;
    await this.settled.hold(async (edition) => {
      // Another replica may have done it meanwhile.
      if (await this.isBehind(edition.revision)) await this.publish(edition);
    });
  }

  private async isBehind(revision: number): Promise<boolean> {
    return (
      (await this.platform.database.query('SELECT FROM board WHERE revision >= $1', [revision])).length === 0
    );
  }

  private async publish({ day, revision, lastPosition, epssModel }: Edition): Promise<void> {
    const { database } = this.platform;
    const [stored] = await database.query<{ standing: string }>('SELECT standing FROM board');
    const last = stored ? (JSON.parse(stored.standing) as Standing) : null;
    const moves = last ? await this.changes.actMovesBetween(last.position, lastPosition) : [];
    const ids = await this.settled.actIds();
    const band = { day, ids, epssModel, trisVersion: TRIS_VERSION };
    const { standing, news } = advance(last, moves, band, lastPosition, await this.changes.quietlyInAct());

    const { cves, rejected, bands } = await this.catalog.counts();
    const act = [...(await this.catalog.findAll(ids)).values()];
    const board: Board = {
      board_date: day,
      total: cves - rejected,
      bands,
      epss_model_changed: crossesEpssModels(standing),
      tris_version: TRIS_VERSION,
      tris_version_changed: standing.hasNewFormula === true,
      act: act.map((cve, index) => ({ rank: index + 1, ...toCve(cve) })),
    };
    await database.transaction(async (sql) => {
      await sql.query(
        `INSERT INTO board (revision, standing, body) VALUES ($1, $2, $3)
         ON CONFLICT (only_row) DO UPDATE SET revision = $1, standing = $2, body = $3`,
        [revision, JSON.stringify(standing), JSON.stringify(board)],
      );
      for (const piece of news) await this.listeners.tell(sql, piece);
    });
  }
}
