import { Mutex } from '../../mutex';
import type { Engine } from './engine';
import { endsOutsideTransaction, type Session, simpleQuery } from './session';

const ROLLBACK = simpleQuery('ROLLBACK');

/** Lets many sessions use the engine's one connection: each has it to itself for a whole transaction. */
export class SharedEngine {
  private readonly turns = new Mutex();

  constructor(private readonly engine: Engine) {}

  session(): Session {
    const steps = new Mutex();
    let endTurn: (() => void) | null = null;

    const exchange = async (request: Buffer): Promise<Buffer | null> => {
      endTurn ??= await this.turns.take();
      let reply: Buffer | null = null;
      try {
        if (this.engine.running) reply = await this.engine.run(request);
        return reply;
      } finally {
        if (!reply || endsOutsideTransaction(reply)) {
          endTurn();
          endTurn = null;
        }
      }
    };

    return {
      exchange: (request) => steps.run(() => exchange(request)),
      close: () =>
        steps.run(async () => {
          if (endTurn) await exchange(ROLLBACK).catch(() => undefined);
        }),
    };
  }

  /** Waits for the transaction in progress. */
  stop(): Promise<void> {
    return this.turns.run(() => this.engine.stop());
  }
}
