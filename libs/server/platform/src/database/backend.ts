import type { PoolConfig } from 'pg';
import type { Sql } from './sql';

export interface Lock {
  /** Fires if the lock ends by itself, as it does when PostgreSQL restarts. Another process may then take it. */
  lost?: AbortSignal;
  release(): Promise<void>;
}

/** What differs between the embedded database and a PostgreSQL server. The SQL does not. */
export interface Backend {
  readonly poolConfig: PoolConfig;
  /** Whether dead rows pile up unless we vacuum. */
  readonly needsVacuum: boolean;
  /** Excludes every other process on this database, and lapses if its holder dies. Null when taken. */
  tryLock(name: string): Promise<Lock | null>;
  /** The same, but it waits in line. */
  lock(name: string): Promise<Lock>;
  hasOtherUsers(sql: Sql): Promise<boolean>;
  /** Where the files are on this machine: whether their disk takes more. */
  hasRoom?(): Promise<boolean>;
  /** Where a long transaction would hold everyone up: copies the files, while `sql` keeps them still. */
  copy?(sql: Sql): Promise<{ dataDir: string; discard(): Promise<void> }>;
  close(): Promise<void>;
}
