import { wasSynced } from '@trisage/server/catalog';
import {
  ArchiveError,
  checkDestination,
  knownMigrations,
  type Platform,
  productVersion,
  queryOne,
  type Sql,
  withSeal,
  writeArchive,
} from '@trisage/server/platform';
import {
  BACKUP,
  type BackupEntry,
  type BackupHead,
  type BackupOptions,
  type BackupSummary,
  keyCheckOf,
} from './backup-format';
import { type Column, holdsUsersWork, quoted, readTables } from './schema';

const LINE_CHARACTERS = 2_000_000;
const MOST_ROWS_A_LINE = 5_000;

/** Writes all that is stored, as it stood at one moment. The servers may go on running. */
export async function backUp(
  platform: Platform,
  path: string,
  { userTables, onProgress }: BackupOptions,
): Promise<BackupSummary> {
  if (await checkDestination(path, BACKUP.format)) await refuseIfEmpty(platform, userTables);
  const summary = { release: productVersion(), createdAt: platform.clock.now().toISOString(), rows: 0 };
  const migrations = knownMigrations();

  async function* lines(sql: Sql): AsyncGenerator<string> {
    await sql.query(`SET LOCAL DateStyle = ISO; SET LOCAL extra_float_digits = 1; SET LOCAL TimeZone = UTC`);
    const tables = await readTables(sql, migrations);
    const keyCheck = (await holdsSecrets(sql, tables)) ? keyCheckOf(platform.secretKey) : null;
    const { release, createdAt } = summary;
    yield JSON.stringify({
      ...BACKUP,
      release,
      createdAt,
      migrations: migrations.map(({ name }) => name),
      keyCheck,
    } satisfies BackupHead);
    for (const [table, columns] of tables) {
      for await (const rows of rowsOf(sql, table, columns)) {
        summary.rows += rows.length;
        onProgress?.(`Backing up: ${summary.rows.toLocaleString('en')} rows`);
        yield JSON.stringify({ table, columns: columns.map(({ name }) => name), rows } satisfies BackupEntry);
      }
      for (const { name: column } of columns.filter(({ isIdentity }) => isIdentity)) {
        // Not the highest id stored: that of a deleted row must not be given out again.
        const query = 'SELECT pg_sequence_last_value(pg_get_serial_sequence($1, $2)::regclass) AS "lastId"';
        const { lastId } = await queryOne<{ lastId: number | null }>(sql, query, [table, column]);
        if (lastId !== null) yield JSON.stringify({ table, column, lastId } satisfies BackupEntry);
      }
    }
  }
  await platform.database.longSnapshot((sql) => writeArchive(path, withSeal(lines(sql)), platform.stopping));
  return summary;
}

/** A scheduled job that lacks the server's settings opens a new database, and must not put that over a good backup. */
async function refuseIfEmpty({ database, settings }: Platform, userTables: readonly string[]): Promise<void> {
  const hasCatalog = await wasSynced(database);
  if (hasCatalog || (await holdsUsersWork(database, userTables))) return;
  const place = settings.databaseUrl ? 'at DATABASE_URL' : `in ${settings.dataDir}`;
  throw new ArchiveError(
    `it is not replaced, since the database ${place} is empty. Check TRISAGE_DATA_DIR and DATABASE_URL`,
  );
}

async function* rowsOf(sql: Sql, table: string, columns: Column[]): AsyncGenerator<(string | null)[][]> {
  await sql.query(
    `DECLARE backup NO SCROLL CURSOR FOR SELECT ${columns.map(({ name }, at) => `${quoted(name)}::text AS c${at}`).join()} FROM ${table}`,
  );
  // A row can be a few bytes or a megabyte, so each fetch is sized by the last.
  for (let wanted = 4; ;) {
    const rows = (await sql.query<Record<string, string | null>>(`FETCH ${wanted} FROM backup`)).map((row) =>
      Object.values(row),
    );
    if (rows.length === 0) break;
    yield rows;
    const characters = rows.flat().reduce((sum, value) => sum + (value?.length ?? 0), 1);
    wanted = Math.min(Math.ceil((rows.length * LINE_CHARACTERS) / characters), wanted * 4, MOST_ROWS_A_LINE);
  }
  await sql.query('CLOSE backup');
}

/** Columns encrypted with the secret key have names that start with "sealed". */
async function holdsSecrets(sql: Sql, tables: Map<string, Column[]>): Promise<boolean> {
  const found = [...tables].flatMap(([table, columns]) =>
    columns
      .filter(({ name }) => name.startsWith('sealed'))
      .map(({ name }) => `EXISTS (SELECT FROM ${table} WHERE ${name} IS NOT NULL)`),
  );
  return (await queryOne<{ holds: boolean }>(sql, `SELECT ${found.join(' OR ')} AS holds`)).holds;
}
