import { randomUUID } from 'node:crypto';
import { cp, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from 'pg';
import { WORKSPACE_ROOT } from './workspace';

const POSTGRES_URL = process.env['TRISAGE_TEST_DATABASE_URL'];
/** Creating a cluster takes seconds and copying one does not. `server-platform:test-setup` makes this one. */
const TEMPLATE = join(WORKSPACE_ROOT, 'dist/test/empty-database');

/** Whether this run's databases are on a PostgreSQL server rather than embedded. */
export const ON_POSTGRES = Boolean(POSTGRES_URL);

export interface TestDatabase {
  /** Offline, quiet, and on free ports. */
  env: Record<string, string>;
  /** Also a place for the test's own files. */
  dataDir: string;
  drop(): Promise<void>;
}

/** A real database of its own, with no CVEs or findings. With `unborn`, an embedded one is left for the product to create. */
export async function testDatabase({ unborn = false, embedded = !ON_POSTGRES } = {}): Promise<TestDatabase> {
  const dataDir = await mkdtemp(join(tmpdir(), 'trisage-test-'));
  const env = quietEnv(dataDir);
  const removeDir = (): Promise<void> => rm(dataDir, { recursive: true, force: true });
  if (embedded || !POSTGRES_URL) {
    if (!unborn) await cp(TEMPLATE, dataDir, { recursive: true });
    return { env, dataDir, drop: removeDir };
  }

  const name = `trisage_test_${randomUUID().replaceAll('-', '')}`;
  await administer(`CREATE DATABASE ${name}`);
  const url = new URL(POSTGRES_URL);
  url.pathname = name;
  return {
    env: { ...env, DATABASE_URL: url.href, TRISAGE_SECRET_KEY: randomUUID() },
    dataDir,
    drop: () => administer(`DROP DATABASE ${name} WITH (FORCE)`).then(removeDir),
  };
}

function quietEnv(dataDir: string): Record<string, string> {
  return {
    TRISAGE_DATA_DIR: dataDir,
    TRISAGE_OFFLINE: '1',
    TRISAGE_LOCAL_PORT: '0',
    TRISAGE_INTEL_PORT: '0',
    TRISAGE_LOG_LEVEL: 'error',
  };
}

async function administer(sql: string): Promise<void> {
  const client = new Client(POSTGRES_URL);
  await client.connect();
  await client.query(sql).finally(() => client.end());
}
