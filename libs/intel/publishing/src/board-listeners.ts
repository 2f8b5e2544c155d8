import { Injectable } from '@nestjs/common';
import type { Day } from '@trisage/cve-model';
import type { Sql } from '@trisage/server/platform';

export interface BoardEvent {
  boardDate: Day;
  /** In ACT now, not on the last day's board, and not yet announced for this day. Never empty. */
  entered: string[];
}

export type BoardListener = (transaction: Sql, event: BoardEvent) => Promise<void>;

/** Listeners run in the transaction that publishes the board, so each gets each event once. */
@Injectable()
export class BoardListeners {
  private readonly listeners: BoardListener[] = [];

  /** To be called from a constructor: boards are published from `onApplicationBootstrap` on. */
  add(listener: BoardListener): void {
    this.listeners.push(listener);
  }

  async emit(transaction: Sql, event: BoardEvent): Promise<void> {
    for (const listener of this.listeners) await listener(transaction, event);
  }
}
