import { createReadStream } from 'node:fs';
import {
  ArchiveError,
  checkArchive,
  type Columns,
  entriesOf,
  knownMigrations,
  type Migration,
  type Platform,
  rowsAsSelect,
  type Sql,
} from '@trisage/server/platform';
import {
  BACKUP,
  type BackupEntry,
  type BackupHead,
  type BackupOptions,
  type BackupSummary,
  keyCheckOf,
} from './backup-format';
import { type Column, holdsUsersWork, namesMadeBy, quoted, readTables } from './schema';

const HAS_DEPENDENTS = '2BP01';

export interface RestoreOptions extends BackupOptions {
  /** Replace a database that is in use. */
  force?: boolean;
  /** Go on with another secret key, under which the stored secrets cannot be read. */
  withoutSecrets?: boolean;
}

/** Replaces all that is stored, in one transaction. A backup of an earlier release is migrated on the way. */
export async function restore(
  platform: Platform,
  path: string,
  options: RestoreOptions,
): Promise<BackupSummary> {
  const { database, stopping } = platform;
  const open = (): AsyncIterable<Buffer> => createReadStream(path);
  options.onProgress?.('Checking the backup');
  const head = await checkArchive<BackupHead>(open, BACKUP);
  const migrations = knownMigrations();
  if (!head.migrations.every((held) => migrations.some(({ name }) => name === held)))
    throw new ArchiveError(`it was made by a newer release of Trisage (${head.release}). Upgrade this one`);
  await refuseIfUnsafe(platform, head, options);

  const made = migrations.filter(({ name }) => head.migrations.includes(name));
  let rows = 0;
  await database.transaction(async (sql) => {
    const tables = await emptySchema(sql, migrations, made);
    for await (const entry of entriesOf<BackupEntry>(open)) {
      stopping.throwIfAborted();
      const columns = tables.get(entry.table);
      if (!columns) throw new ArchiveError(`it is damaged: there is no table ${entry.table}`);
      if ('lastId' in entry)
        await sql.query('SELECT setval(pg_get_serial_sequence($1, $2), $3)', [
          entry.table,
          entry.column,
          entry.lastId,
        ]);
      else rows += await insert(sql, entry, columns);
      options.onProgress?.(`Restoring: ${rows.toLocaleString('en')} rows`);
    }
    for (const later of migrations.filter((migration) => !made.includes(migration)))
      await sql.query(later.sql);
  });
  await database.vacuum([...(await readTables(database, migrations)).keys()]);
  return { release: head.release, createdAt: head.createdAt, rows };
}

async function refuseIfUnsafe(
  { database, secretKey }: Platform,
  head: BackupHead,
  options: RestoreOptions,
): Promise<void> {
  if (head.keyCheck && head.keyCheck !== keyCheckOf(secretKey) && !options.withoutSecrets) {
    throw new Error(
      "The backup holds secrets that were encrypted with another key. Set TRISAGE_SECRET_KEY to that key, which an embedded install keeps in secret.key in its data directory. With --without-secrets, the webhooks, the connectors' credentials, the model key and the client secret of single sign-on must be entered again.",
    );
  }
  // A server keeps much in memory, and would go on serving that.
  if (await database.hasOtherUsers())
    throw new Error('Another Trisage process is using this database. Stop it first.');
  if (!options.force && (await holdsUsersWork(database, options.userTables)))
    throw new Error('This database holds findings, accounts or settings. Add --force to replace them all.');
}

/** Builds the schema as the backup's release had it. */
async function emptySchema(sql: Sql, all: Migration[], made: Migration[]): Promise<Map<string, Column[]>> {
  // Without CASCADE, which would take others' views and foreign keys with it.
  for (const kind of ['VIEW', 'TABLE', 'FUNCTION'] as const)
    await sql.query(`DROP ${kind} IF EXISTS ${namesMadeBy(all, kind).join()}`).catch(explainDependents);
  for (const migration of made) await sql.query(migration.sql);
  const tables = await readTables(sql, made);
  await sql.query(`TRUNCATE ${[...tables.keys()].join()}`);
  return tables;
}

function explainDependents(error: Error & { code?: string; detail?: string }): never {
  if (error.code !== HAS_DEPENDENTS) throw error;
  throw new Error(
    `A restore makes Trisage's tables anew, and other things in this database depend on them. Drop those first:\n${error.detail}`,
  );
}

async function insert(
  sql: Sql,
  { table, columns, rows }: Extract<BackupEntry, { rows: unknown }>,
  known: Column[],
): Promise<number> {
  const asText: Columns<(string | null)[]> = Object.fromEntries(
    columns.map((_, at) => [`c${at}`, ['text', (row: (string | null)[]) => row[at]]]),
  );
  const { select, values } = rowsAsSelect(asText, rows);
  const typed = columns.map(
    (name, at) => `c${at}::${known.find((column) => column.name === name)?.type ?? 'text'}`,
  );
  await sql.query(
    `INSERT INTO ${table} (${columns.map(quoted).join()}) OVERRIDING SYSTEM VALUE SELECT ${typed.join()} FROM (${select}) AS given`,
    values,
  );
  return rows.length;
}
