import { Injectable } from '@nestjs/common';
import { toCve } from '@trisage/intel/lookup';
import { Catalog, ChangeLog, type CatalogVersion, StableCatalog } from '@trisage/server/catalog';
import { Follower, notFound, Platform } from '@trisage/server/platform';
import { TRIS_VERSION } from '@trisage/tris-scoring';
import { MoreThanOrEqual, Not } from 'typeorm';
import { BoardListeners } from '../board-listeners';
import { BoardEntity } from '../entities';
import { advance, type BoardState, crossesEpssModels } from './board-state';
import type { Board } from './board.dto';

/** Publishes the board whenever the catalog has changed and no sync is under way. */
@Injectable()
export class BoardPublisher extends Follower<number> {
  private held = { revision: -1, body: '' };

  constructor(
    platform: Platform,
    private readonly catalog: Catalog,
    private readonly stable: StableCatalog,
    private readonly changes: ChangeLog,
    private readonly listeners: BoardListeners,
  ) {
    super(platform, { failure: 'The board could not be published', lock: 'board' });
  }

  async json(): Promise<string> {
    const boards = (await this.whenCurrent()).repository(BoardEntity);
    this.held = (await boards.findOneBy({ revision: Not(this.held.revision) })) ?? this.held;
    if (!this.held.body)
      throw notFound('There is no board yet. It is published when the first sync has finished.');
    return this.held.body;
  }

  protected async lag(): Promise<number | null> {
    const revision = await this.catalog.revision();
    const boards = this.platform.database.repository(BoardEntity);
    return (await boards.existsBy({ revision: MoreThanOrEqual(revision) })) ? null : revision;
  }

  protected async apply(): Promise<void> {
    await this.stable.hold((catalogVersion) => this.publish(catalogVersion));
  }

  private async publish({ day, revision, lastPosition, epssModel }: CatalogVersion): Promise<void> {
    const { database } = this.platform;
    const [stored] = await database.repository(BoardEntity).find({ select: { state: true } });
    const last = stored ? (JSON.parse(stored.state) as BoardState) : null;
    const moves = last ? await this.changes.actMovesBetween(last.position, lastPosition) : [];
    const ids = await this.stable.actIds();
    const band = { day, ids, epssModel, trisVersion: TRIS_VERSION };
    const { state, events } = advance(last, moves, band, lastPosition, await this.changes.quietlyInAct());

    const { cves, rejected, bands } = await this.catalog.counts();
    const act = [...(await this.catalog.findAll(ids)).values()];
    const board: Board = {
      board_date: day,
      total: cves - rejected,
      bands,
      epss_model_changed: crossesEpssModels(state),
      tris_version: TRIS_VERSION,
      tris_version_changed: state.hasNewFormula === true,
      act: act.map((cve, index) => ({ rank: index + 1, ...toCve(cve) })),
    };
    await database.transaction(async (sql) => {
      const row = { onlyRow: true, revision, state: JSON.stringify(state), body: JSON.stringify(board) };
      await sql.repository(BoardEntity).upsert(row, ['onlyRow']);
      for (const event of events) await this.listeners.emit(sql, event);
    });
  }
}
