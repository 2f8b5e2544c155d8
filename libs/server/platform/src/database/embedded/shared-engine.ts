import { Mutex } from '../../mutex';
import type { Engine } from './engine';
import { endsOutsideTransaction, type Session, simpleQuery } from './session';
import { untilQuiet } from './until-quiet';

const ROLLBACK = simpleQuery('ROLLBACK');
const RECENT_MS = 2;
const SHORT_TURN_MS = 5;
const LONGEST_WAIT_MS = 200;

/** Lets many sessions use the engine's one connection: each has it to itself for a whole transaction. */
export class SharedEngine {
  private readonly turns = new Mutex();
  /** The sessions that have a turn or wait for one. */
  private users = 0;
  private lastEnded = { by: {}, at: 0 };

  constructor(private readonly engine: Engine) {}

  /** One that `givesWay` lets the others go first, for as long as its own last turn took. */
  session({ givesWay = false } = {}): Session {
    const steps = new Mutex();
    let endTurn: (() => void) | null = null;
    let lastTurnMs = 0;

    const isUsedByOthers = (): boolean =>
      this.users > 0 || (this.lastEnded.by !== steps && performance.now() - this.lastEnded.at < RECENT_MS);
    const takeTurn = async (): Promise<() => void> => {
      if (givesWay && lastTurnMs > SHORT_TURN_MS)
        await untilQuiet(isUsedByOthers, Math.min(lastTurnMs, LONGEST_WAIT_MS));
      this.users++;
      const release = await this.turns.take();
      const start = performance.now();
      return () => {
        this.users--;
        this.lastEnded = { by: steps, at: performance.now() };
        lastTurnMs = this.lastEnded.at - start;
        release();
      };
    };

    const exchange = async (request: Buffer): Promise<Buffer | null> => {
      endTurn ??= await takeTurn();
      let reply: Buffer | null = null;
      try {
        if (this.engine.running) reply = await this.engine.run(request);
        return reply;
      } finally {
        // A panic ends no transaction, and those who wait must get to see that the engine has stopped.
        if (!reply || !this.engine.running || endsOutsideTransaction(reply)) {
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
