import { randomUUID } from 'node:crypto';
import { Client, type PoolConfig } from 'pg';
import type { Backend, Lock } from './backend';
import type { Sql } from './sql';

/** A PostgreSQL server at `DATABASE_URL`. */
export class ServerBackend implements Backend {
  readonly poolConfig: PoolConfig;
  readonly needsVacuum = false;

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
      application_name: `trisage ${randomUUID().slice(0, 8)} ${label ?? ''}`.trim(),
    };
  }

  async tryLock(name: string): Promise<Lock | null> {
    // An advisory lock belongs to its connection, so it cannot come from the pool.
    const loss = new AbortController();
    const client = new Client(this.poolConfig).on('error', () =>
      loss.abort(new Error('The connection to the database was lost, and a lock with it.')),
    );
    await client.connect();
    const release = async (): Promise<void> => {
      // Closing would unlock too, but only once the server has noticed.
      await client.query('SELECT pg_advisory_unlock_all()').catch(() => undefined);
      await client.end();
    };
    let taken = false;
    try {
      const sql = 'SELECT 1 WHERE pg_try_advisory_lock(hashtextextended($1, 0))';
      taken = (await client.query(sql, [`trisage:${name}`])).rowCount === 1;
      return taken ? { release, lost: loss.signal } : null;
    } finally {
      if (!taken) await client.end();
    }
  }

  async hasOtherUsers(sql: Sql): Promise<boolean> {
    const others = await sql.query(
      `SELECT FROM pg_stat_activity WHERE datname = current_database()
         AND application_name LIKE 'trisage %' AND application_name <> current_setting('application_name')`,
    );
    return others.length > 0;
  }

  async close(): Promise<void> {
    // The pool and the locks' holders close their own connections.
  }
}
