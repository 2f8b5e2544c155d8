import type { ApiClient } from './api-client';
import { type Servers, serveTrisage } from './program';
import { ServerDriver } from './server-driver';
import { type TestDatabase, testDatabase } from './test-database';

/** `trisage serve local-app`, on a database of its own. */
export class LocalAppDriver extends ServerDriver {
  readonly api: ApiClient;

  private constructor(
    readonly database: TestDatabase,
    private readonly servers: Servers,
  ) {
    super();
    this.api = servers.local;
  }

  static async start(settings: Record<string, string> = {}): Promise<LocalAppDriver> {
    const database = await testDatabase();
    Object.assign(database.env, settings);
    return new LocalAppDriver(database, await serveTrisage(database.env, ['serve', 'local-app']));
  }

  async stop(signal?: NodeJS.Signals): Promise<void> {
    await this.servers.stop(signal);
    await this.database.drop();
  }
}
