import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { queryOne, type Sql } from './sql';

/** In the embedded cluster's own folder, so that it goes wherever the data does. */
export const CLOSED_VERSION_FILE = 'intel_version.closed';

/** Changes with the catalog and with the users' entries and marks. */
export async function readIntelVersion(sql: Sql): Promise<string> {
  return (await queryOne<{ version: string }>(sql, 'SELECT version FROM intel_version')).version;
}

/** The same, without opening the embedded database. Null while that is open, and after a crash. */
export function readClosedIntelVersion(dataDir: string): Promise<string | null> {
  return readFile(join(dataDir, 'database', 'postgres', CLOSED_VERSION_FILE), 'utf8').catch(() => null);
}
