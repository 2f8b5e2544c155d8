import { getOrCreate } from '@trisage/collections';
import { setTimeout as delay } from 'node:timers/promises';
import type { Pool } from 'pg';
import { DataSource, type Repository } from 'typeorm';
import type { PostgresDriver } from 'typeorm/driver/postgres/PostgresDriver.js';
import type { Settings } from '../config/settings';
import { messageOf } from '../errors';
import type { Log } from '../log';
import { Mutex } from '../mutex';
import type { Backend, Lock } from './backend';
import { COPY } from './embedded/database-copy';
import { EmbeddedBackend } from './embedded/embedded-backend';
import { untilQuiet } from './embedded/until-quiet';
import { LazyDataSource, SnakeCaseNaming } from './entities';
import { migrate } from './migrate';
import { MIGRATIONS } from './migrations';
import { TYPES } from './row-types';
import { certificateAdvice, ServerBackend } from './server-backend';
import type { Queryable, Sql } from './sql';
import { runTransaction } from './transaction';

const LOCK_RETRY_MS = 100;
const LONGEST_PAUSE_MS = 300;

/**
 * The embedded database or a PostgreSQL server, behind one interface. The embedded one has a single
 * connection: keep transactions short, and inside one use only the `Queryable` that it is given.
 */
export class Database implements Queryable {
  private readonly lockQueues = new Map<string, Mutex>();

  private constructor(
    private readonly backend: Backend,
    private readonly source: DataSource,
    private readonly pool: Pool,
    private readonly log: Log,
  ) {}

  /** Connects, and brings the schema up to date. */
  static async open(
    { databaseUrl, dataDir }: Pick<Settings, 'databaseUrl' | 'dataDir'>,
    log: Log,
  ): Promise<Database> {
    let backend: Backend | null = null;
    let database: Database | null = null;
    try {
      backend = databaseUrl ? new ServerBackend(databaseUrl) : await EmbeddedBackend.open(dataDir);
      const source = await new LazyDataSource({
        type: 'postgres',
        extra: { ...backend.poolConfig, types: TYPES },
        installExtensions: false,
        migrations: MIGRATIONS,
        namingStrategy: new SnakeCaseNaming(),
        poolErrorHandler: (err: Error) => log.warn({ err }, 'A database connection was lost'),
      }).initialize();
      database = new Database(backend, source, (source.driver as PostgresDriver).master as Pool, log);
      await database.withLock('migrations', () => migrate(source));
      return database;
    } catch (error) {
      await (database ?? backend)?.close();
      const place = databaseUrl ? 'at DATABASE_URL' : `in ${dataDir}`;
      throw new Error(
        `The database ${place} could not be opened: ${messageOf(error)}${certificateAdvice(error)}`,
        { cause: error },
      );
    }
  }

  async query<Row = never>(text: string, values: readonly unknown[] = []): Promise<Row[]> {
    return (await this.pool.query(text, [...values])).rows as Row[];
  }

  repository<Entity extends object>(entity: new () => Entity): Repository<Entity> {
    return this.source.getRepository(entity);
  }

  transaction<T>(work: (transaction: Queryable) => Promise<T>): Promise<T> {
    return runTransaction(this.source, this.pool, 'BEGIN', work);
  }

  /** Several reads that must all see the same moment. */
  snapshot<T>(work: (sql: Queryable) => Promise<T>): Promise<T> {
    return runTransaction(this.source, this.pool, 'BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY', work);
  }

  /** The same, for reads that take minutes. The embedded database pauses only while its files are copied. */
  longSnapshot<T>(work: (sql: Sql) => Promise<T>): Promise<T> {
    const copy = this.backend.copy?.bind(this.backend);
    if (!copy) return this.snapshot(work);
    return this.withLock(COPY, async () => {
      const { dataDir, discard } = await this.transaction(copy);
      try {
        const frozen = await Database.open({ databaseUrl: null, dataDir }, this.log);
        return await frozen.snapshot(work).finally(() => frozen.close());
      } finally {
        await discard();
      }
    });
  }

  /** False when the embedded database cannot write. A PostgreSQL server's disk cannot be seen from here. */
  async isDiskFull(): Promise<boolean> {
    return (await this.backend.hasRoom?.()) === false;
  }

  /** Whether another Trisage process has this database open. */
  hasOtherUsers(): Promise<boolean> {
    return this.backend.hasOtherUsers(this);
  }

  /** A lock across all processes, for work that spans many transactions. Null when it is taken. */
  tryLock(name: string): Promise<Lock | null> {
    return this.backend.tryLock(name);
  }

  /** The signal ends only the wait. */
  withLock<T>(name: string, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    return this.queueOf(name).run(async () => {
      let lock: Lock | null;
      while (!(lock = await this.tryLock(name))) await delay(LOCK_RETRY_MS, undefined, { signal });
      return work().finally(() => lock.release());
    });
  }

  /** For a lock that its holders pass around: it goes to those who wait before it returns to the one who let go. */
  async lockInTurn(name: string): Promise<Lock> {
    const leaveQueue = await this.queueOf(name).take();
    try {
      const lock = await this.backend.lock(name);
      return { release: () => lock.release().finally(leaveQueue) };
    } catch (error) {
      leaveQueue();
      throw error;
    }
  }

  /** Between the steps of long work, lets this process's other users of the embedded database finish. */
  async giveWay(mostMs = LONGEST_PAUSE_MS): Promise<void> {
    if (this.backend.needsVacuum) await untilQuiet(() => this.pool.idleCount === 0, mostMs);
  }

  /** After large writes: refreshes the planner's figures and, with no autovacuum, frees dead rows. */
  async vacuum(tables: readonly string[]): Promise<void> {
    // In several short statements, since nothing else runs during one.
    const steps = this.backend.needsVacuum
      ? ['VACUUM (INDEX_CLEANUP off)', 'VACUUM', 'ANALYZE']
      : ['ANALYZE'];
    for (const statement of tables.flatMap((table) => steps.map((step) => `${step} ${table}`))) {
      await this.giveWay();
      await this.query(statement);
    }
  }

  /** What autovacuum and the checkpointer would do. A PostgreSQL server does it for itself. */
  async upkeep(): Promise<void> {
    if (!this.backend.needsVacuum) return;
    const tables = await this.query<{ name: string }>(
      `SELECT oid::regclass::text AS name FROM pg_class WHERE relkind = 'r' AND relname <> 'pg_statistic'`,
    );
    await this.vacuum(tables.map(({ name }) => name));
    await this.query('CHECKPOINT');
  }

  async close(): Promise<void> {
    await this.source.destroy();
    await this.backend.close();
  }

  private queueOf(name: string): Mutex {
    return getOrCreate(this.lockQueues, name, () => new Mutex());
  }
}
