import { constants } from 'node:fs';
import { cp, mkdir, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { PoolConfig } from 'pg';
import { Mutex } from '../../mutex';
import { openScratchFile } from '../../scratch-file';
import type { Backend, Lock } from '../backend';
import type { Sql } from '../sql';
import { COPY, discardCopy } from './database-copy';
import { tryFileLock, waitForFileLock } from './file-lock';
import { ClientSession } from './client-session';
import { Owner } from './owner';
import type { Session } from './session';
import { SessionSocket } from './session-socket';

const RETRY_MS = 50;
const MOST_WAIT_MS = 120_000;
const SIGN_OF_LIFE_MS = 5_000;
/** The log grows by a file of this size, and the database stops if it cannot. */
const WAL_FILE_BYTES = 16 * 1024 * 1024;
const PAGE_BYTES = 8_192;

/**
 * PGlite in a directory. The first process to come owns it and the others work through that one;
 * when the owner leaves or dies, the next to need the database takes over.
 */
export class EmbeddedBackend implements Backend {
  readonly needsVacuum = true;
  readonly poolConfig: PoolConfig = {
    stream: () => new SessionSocket(() => this.elections.run(() => this.openSession())),
    max: 1,
    idleTimeoutMillis: 0,
    user: 'postgres',
    ssl: false,
  };

  private readonly elections = new Mutex();
  private owner: Owner | null = null;

  private constructor(private readonly directory: string) {}

  static async open(dataDir: string): Promise<EmbeddedBackend> {
    const directory = join(dataDir, 'database');
    // Whoever can reach the socket in here can read and change everything.
    await mkdir(directory, { recursive: true, mode: 0o700 });
    return new EmbeddedBackend(directory);
  }

  tryLock(name: string): Promise<Lock | null> {
    return tryFileLock(join(this.directory, `${name}.lock`));
  }

  lock(name: string): Promise<Lock> {
    return waitForFileLock(join(this.directory, `${name}.lock`));
  }

  async hasOtherUsers(): Promise<boolean> {
    return !this.owner?.running;
  }

  async hasRoom(): Promise<boolean> {
    try {
      const { bavail, bsize } = await statfs(this.directory);
      // The free space does not show a quota, or a disk that has become read-only.
      const probe = await openScratchFile(this.directory);
      await probe.writeFile(Buffer.alloc(PAGE_BYTES)).finally(() => probe.close());
      return bavail * bsize >= WAL_FILE_BYTES;
    } catch {
      return false;
    }
  }

  async copy(sql: Sql): Promise<{ dataDir: string; discard(): Promise<void> }> {
    const dataDir = join(this.directory, COPY);
    const discard = (): Promise<void> => discardCopy(this.directory);
    await discard();
    await sql.query('CHECKPOINT');
    // The owner ends the transaction of a process that stays silent.
    const signs = setInterval(() => void sql.query('SELECT').catch(() => undefined), SIGN_OF_LIFE_MS);
    try {
      await cp(join(this.directory, 'postgres'), join(dataDir, 'database', 'postgres'), {
        recursive: true,
        mode: constants.COPYFILE_FICLONE,
      });
      return { dataDir, discard };
    } catch (error) {
      await discard();
      throw error;
    } finally {
      clearInterval(signs);
    }
  }

  close(): Promise<void> {
    return this.elections.run(async () => this.owner?.close());
  }

  private async openSession(): Promise<Session> {
    for (let waited = 0; waited < MOST_WAIT_MS; waited += RETRY_MS) {
      if (!this.owner?.running) {
        await this.owner?.gone;
        this.owner = await Owner.tryOpen(this.directory);
      }
      const session = this.owner?.session() ?? (await ClientSession.open(this.directory));
      if (session) return session;
      await delay(RETRY_MS);
    }
    throw new Error(`Another process holds ${this.directory} and does not answer.`);
  }
}
