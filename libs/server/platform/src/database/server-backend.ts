import { certificateProblem } from '@trisage/http-client';
import { randomUUID } from 'node:crypto';
import { Pool, type PoolConfig } from 'pg';
import type { Backend, Lock } from './backend';
import type { Sql } from './sql';

const KEEP_ALIVE_SECONDS = 10;
/** By default, the server would keep the locks of a machine that has vanished for over two hours. */
const SHORT_KEEP_ALIVE = `SET tcp_keepalives_idle = ${KEEP_ALIVE_SECONDS}; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 6`;

/** Sentences that follow the error of a server whose certificate was refused. Empty for any other error. */
export function certificateAdvice(error: unknown): string {
  if (!certificateProblem(error)) return '';
  return (
    ". Unlike psql, Trisage checks the server's certificate under sslmode=require too. Add sslrootcert=FILE to the URL, " +
    "with your provider's CA bundle, or change the mode to no-verify, to encrypt without the check."
  );
}

/** A PostgreSQL server at `DATABASE_URL`. */
export class ServerBackend implements Backend {
  readonly poolConfig: PoolConfig;
  readonly needsVacuum = false;
  /** An advisory lock keeps its connection for as long as it is held, so locks must not use up the queries' pool. */
  private readonly locks: Pool;

  constructor(url: string) {
    // The name tells Trisage's processes from each other, and one in the URL would replace it.
    const address = new URL(url);
    const label = address.searchParams.get('application_name');
    address.searchParams.delete('application_name');
    this.poolConfig = {
      connectionString: label === null ? url : address.href,
      max: 10,
      connectionTimeoutMillis: 15_000,
      keepAlive: true,
      // The planner expects a hundred rows of each JSON list, and so compiles queries that run quicker than they compile.
      onConnect: (client): unknown => client.query('SET jit = off'),
      application_name: `trisage ${randomUUID().slice(0, 8)} ${label ?? ''}`.trim(),
    };
    this.locks = new Pool({
      ...this.poolConfig,
      max: Infinity,
      // These connections are silent while a lock is held, and a firewall drops those that stay so.
      keepAliveInitialDelayMillis: KEEP_ALIVE_SECONDS * 1000,
      onConnect: (client): unknown => client.query(SHORT_KEEP_ALIVE),
    }).on('error', () => undefined);
  }

  async tryLock(name: string): Promise<Lock | null> {
    const { lock, isTaken } = await this.ask(
      'SELECT WHERE pg_try_advisory_lock(hashtextextended($1, 0))',
      name,
    );
    if (!isTaken) await lock.release();
    return isTaken ? lock : null;
  }

  async lock(name: string): Promise<Lock> {
    return (await this.ask('SELECT pg_advisory_lock(hashtextextended($1, 0))', name)).lock;
  }

  async hasOtherUsers(sql: Sql): Promise<boolean> {
    const others = await sql.query(
      `SELECT FROM pg_stat_activity WHERE datname = current_database()
         AND application_name LIKE 'trisage %' AND application_name <> current_setting('application_name')`,
    );
    return others.length > 0;
  }

  async close(): Promise<void> {
    // Ending waits for every lock to be released, which is up to its holder.
    const isInUse = this.locks.idleCount < this.locks.totalCount;
    const ended = this.locks.end();
    if (!isInUse) await ended;
  }

  private async ask(statement: string, name: string): Promise<{ lock: Lock; isTaken: boolean }> {
    const client = await this.locks.connect();
    const loss = new AbortController();
    const lose = (): void =>
      loss.abort(new Error('The connection to the database was lost, and a lock with it.'));
    client.on('error', lose);
    let released: Promise<void> | undefined;
    const release = (): Promise<void> =>
      (released ??= client
        .query('SELECT pg_advisory_unlock_all()')
        .catch(lose)
        .then(() => client.off('error', lose).release(loss.signal.aborted)));
    try {
      const { rowCount } = await client.query(statement, [`trisage:${name}`]);
      return { lock: { release, lost: loss.signal }, isTaken: rowCount === 1 };
    } catch (error) {
      await release();
      throw error;
    }
  }
}
