import { afterAll, afterEach, beforeAll, beforeEach } from '@jest/globals';
import type { StartedServer, StartServer } from '@trisage/server/bootstrap';
import { catalogServices } from '@trisage/server/catalog';
import { type Clock, Platform, Settings } from '@trisage/server/platform';
import {
  ApiClient,
  kevCatalog,
  kevEntry,
  ServerDriver,
  type TestDatabase,
  testDatabase,
} from '@trisage/testing';
import { mkdtemp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import pino from 'pino';
import { saveRows } from './saved-rows';

interface Options {
  settings?: Record<string, string>;
  clock?: Clock;
}

/** A server in the test's own process, reached over real HTTP, on a real database of its own. */
export class TestServer extends ServerDriver {
  readonly api = new ApiClient('');
  database!: TestDatabase;
  platform!: Platform;
  /** What it has logged. */
  log = '';
  private server!: StartedServer;
  private readonly kev = new Set<string>();

  private constructor(
    private readonly startServer: StartServer,
    private readonly options: Options,
  ) {
    super();
  }

  /** It runs for as long as the tests of the enclosing file or `describe` do. */
  static use(startServer: StartServer, options: Options = {}): TestServer {
    const app = new TestServer(startServer, options);
    beforeAll(async () => app.open(await testDatabase()));
    afterAll(() => app.close().finally(() => app.database.drop()));
    return app;
  }

  /** A second server on the same database, which the test must close. */
  async replica(settings: Record<string, string> = {}): Promise<TestServer> {
    const { clock, settings: shared } = this.options;
    const replica = new TestServer(this.startServer, { clock, settings: { ...shared, ...settings } });
    await replica.open(this.database);
    return replica;
  }

  /** Syncs from a path, or from files given by name, through services of its own, as `trisage sync` would. */
  async sync(source: string | Record<string, unknown>, asOf?: string): Promise<void> {
    const from = typeof source === 'string' ? source : await this.folderOf(source);
    const { errors } = await catalogServices(this.platform).sync.run({ job: 'files', from, asOf });
    if (errors.length > 0) throw new Error(errors.join('\n'));
  }

  addToKev(id: string): Promise<void> {
    const dateAdded = this.platform.clock.today();
    const entries = [...this.kev.add(id)].map((listed) => kevEntry({ id: listed, dateAdded }));
    return this.sync({ 'kev.json': kevCatalog(entries, dateAdded) });
  }

  async restart(whileDown?: () => Promise<unknown>): Promise<void> {
    await this.server.close();
    await whileDown?.();
    await this.listen();
  }

  /** Undoes what each of the enclosing tests changes, or what they all do, in the database and in the server's memory. */
  resetAfter(scope: 'each' | 'all'): void {
    const [before, after] = scope === 'each' ? [beforeEach, afterEach] : [beforeAll, afterAll];
    let reset: () => Promise<void>;
    before(async () => void (reset = await this.save()));
    after(() => reset());
  }

  /** The same for one test. */
  isolated(test: () => Promise<void>): () => Promise<void> {
    return async () => {
      const reset = await this.save();
      await test().finally(reset);
    };
  }

  async close(): Promise<void> {
    this.platform.beginStopping();
    await this.server.close().finally(() => this.platform.close());
  }

  private async open(database: TestDatabase): Promise<void> {
    this.database = database;
    const settings = new Settings({ ...database.env, ...this.options.settings });
    this.platform = await Platform.open(settings, this.options.clock);
    const write = (line: string): void => {
      this.log += line;
      if (line.includes('"level":"error"')) process.stderr.write(line);
    };
    Object.assign(this.platform.log, { [pino.symbols.streamSym]: { write } });
    await this.listen();
  }

  private async listen(): Promise<void> {
    this.server = await this.startServer(this.platform, catalogServices(this.platform));
    this.api.url = this.server.url;
  }

  private async save(): Promise<() => Promise<void>> {
    const restoreRows = await saveRows(this.platform.database);
    return () => this.restart(restoreRows);
  }

  private async folderOf(files: Record<string, unknown>): Promise<string> {
    const folder = await mkdtemp(join(this.database.dataDir, 'feeds-'));
    for (const [name, content] of Object.entries(files))
      await writeFile(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));
    return folder;
  }
}
