import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Lock } from '../backend';
import { discardAbandonedCopy } from './database-copy';
import { Engine } from './engine';
import { tryFileLock } from './file-lock';
import { SocketServer } from './socket-server';
import { type Session, simpleQuery } from './session';
import { SharedEngine } from './shared-engine';

const UPKEEP_MS = 2_000;
const PAUSE_MS = 150;
const MOST_WAL_BYTES = 64 * 1024 * 1024;
const IS_WAL_LONG = simpleQuery(
  `SELECT 'wal is long' FROM pg_control_checkpoint() WHERE pg_current_wal_lsn() - redo_lsn > ${MOST_WAL_BYTES}`,
);

/** The one process that has an embedded directory open. */
export class Owner {
  /** Settles when the directory is free again, after `close` or a crash of the engine. */
  readonly gone: Promise<void>;

  private constructor(
    private readonly engine: Engine,
    private readonly shared: SharedEngine,
    listener: SocketServer,
    lock: Lock,
    directory: string,
  ) {
    const timer = setInterval(
      () => void Promise.allSettled([this.checkpointIfDue(), discardAbandonedCopy(directory)]),
      UPKEEP_MS,
    );
    this.gone = engine.stopped.then(async () => {
      clearInterval(timer);
      await listener.close().finally(() => lock.release());
    });
  }

  /** Null when another process owns the directory. */
  static async tryOpen(directory: string): Promise<Owner | null> {
    const lock = await tryFileLock(join(directory, 'owner.lock'));
    if (!lock) return null;
    let engine: Engine | null = null;
    try {
      // First, since the start may need the room. A failure here is tried again later.
      await discardAbandonedCopy(directory).catch(() => undefined);
      engine = await Engine.start(join(directory, 'postgres'));
      const shared = new SharedEngine(engine);
      return new Owner(
        engine,
        shared,
        await SocketServer.open(directory, () => shared.session({ givesWay: true })),
        lock,
        directory,
      );
    } catch (error) {
      await engine?.stop();
      await lock.release();
      throw error;
    }
  }

  get running(): boolean {
    return this.engine.running;
  }

  session(): Session {
    return this.shared.session();
  }

  async close(): Promise<void> {
    await this.shared.stop();
    await this.gone;
  }

  /** PGlite has no checkpointer, so its log, and the time to recover from a crash, would grow without end. */
  private async checkpointIfDue(): Promise<void> {
    const session = this.session();
    const answer = await session.exchange(IS_WAL_LONG);
    if (!answer?.includes('wal is long')) return;
    // The check may have waited behind a long statement. Requests that did too should not wait twice.
    await delay(PAUSE_MS, undefined, { ref: false });
    await session.exchange(simpleQuery('CHECKPOINT'));
  }
}
