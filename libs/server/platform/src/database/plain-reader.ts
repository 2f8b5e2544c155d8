import { Client } from 'pg';
import type { Settings } from '../config/settings';
import { messageOf } from '../errors';
import { Mutex } from '../mutex';
import type { Backend } from './backend';
import { EmbeddedBackend } from './embedded/embedded-backend';
import { MIGRATIONS } from './migrations';
import { TYPES } from './row-types';
import { ServerBackend } from './server-backend';
import type { Reader, Sql } from './sql';

const NO_SUCH_TABLE = '42P01';

/** One connection, for a command that only reads and would spend most of its time loading TypeORM. */
export class PlainReader implements Reader {
  private readonly turns = new Mutex();
  private readonly client: Client;
  private readonly sql: Sql = {
    query: async <Row>(text: string, values: readonly unknown[] = []) =>
      (await this.client.query(text, [...values])).rows as Row[],
  };

  private constructor(private readonly backend: Backend) {
    // A lost connection also fails the query that needs it.
    this.client = new Client({ ...backend.poolConfig, types: TYPES }).on('error', () => undefined);
  }

  /** Null unless the schema is this release's. `Database.open` then migrates it, or says why it cannot. */
  static async open({
    databaseUrl,
    dataDir,
  }: Pick<Settings, 'databaseUrl' | 'dataDir'>): Promise<PlainReader | null> {
    let reader: PlainReader | undefined;
    try {
      reader = new PlainReader(
        databaseUrl ? new ServerBackend(databaseUrl) : await EmbeddedBackend.open(dataDir),
      );
      await reader.client.connect();
      const applied = await reader.query<{ name: string }>('SELECT name FROM migrations');
      const known = MIGRATIONS.map((Step): string => new Step().name);
      if (applied.length === known.length && applied.every(({ name }) => known.includes(name))) return reader;
    } catch (error) {
      if ((error as { code?: string }).code !== NO_SUCH_TABLE) {
        await reader?.close();
        const place = databaseUrl ? 'at DATABASE_URL' : `in ${dataDir}`;
        throw new Error(`The database ${place} could not be opened: ${messageOf(error)}`, { cause: error });
      }
    }
    await reader?.close();
    return null;
  }

  query<Row = never>(text: string, values?: readonly unknown[]): Promise<Row[]> {
    return this.turns.run(() => this.sql.query<Row>(text, values));
  }

  snapshot<T>(work: (sql: Sql) => Promise<T>): Promise<T> {
    return this.turns.run(async () => {
      await this.sql.query('BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY');
      return work(this.sql).finally(() => this.sql.query('ROLLBACK').catch(() => undefined));
    });
  }

  async close(): Promise<void> {
    await this.client.end();
    await this.backend.close();
  }
}
