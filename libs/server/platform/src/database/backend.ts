import type { PoolConfig } from 'pg';

export interface Lock {
  release(): Promise<void>;
}

/** What differs between the embedded database and a PostgreSQL server. The SQL does not. */
export interface Backend {
  readonly poolConfig: PoolConfig;
  /** Whether dead rows pile up unless we vacuum. */
  readonly needsVacuum: boolean;
  /** Excludes every other process on this database, and lapses if its holder dies. Null when taken. */
  tryLock(name: string): Promise<Lock | null>;
  close(): Promise<void>;
}
