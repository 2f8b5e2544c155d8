import { Injectable } from '@nestjs/common';
import type { Day } from '@trisage/cve-model';
import type { Sql } from '@trisage/server/platform';

export interface BoardNews {
  boardDate: Day;
  /** In ACT now, not on the last day's board, and not yet announced for this day. Never empty. */
  entered: string[];
}

export type BoardListener = (transaction: Sql, news: BoardNews) => Promise<void>;

/** Listeners run in the transaction that publishes the board, so each hears each piece of news once. */
@Injectable()
export class BoardListeners {
  private readonly listeners: BoardListener[] = [];

  /** To be called from `onModuleInit`: boards are published from `onApplicationBootstrap` on. */
  add(listener: BoardListener): void {
    this.listeners.push(listener);
  }

  async tell(transaction: Sql, news: BoardNews): Promise<void> {
    for (const listener of this.listeners) await listener(transaction, news);
  }
}
