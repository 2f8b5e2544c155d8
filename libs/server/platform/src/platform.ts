import { Clock } from './clock';
import { loadSecretKey } from './config/secret-key';
import type { Settings } from './config/settings';
import type { Database } from './database/database';
import type { Jobs } from './jobs';
import type { Log } from './log';

const UPKEEP_QUEUE = 'database-upkeep';
const UPKEEP_TIMES = '40 */6 * * *';

/** What every server and command stands on. One process has one. */
export class Platform {
  /** Tells long work to end early. */
  readonly stopping: AbortSignal;

  private constructor(
    readonly settings: Settings,
    readonly clock: Clock,
    readonly log: Log,
    readonly database: Database,
    readonly secretKey: string,
    readonly jobs: Jobs,
    private readonly stop: AbortController,
  ) {
    this.stopping = stop.signal;
  }

  static async open(settings: Settings, clock = new Clock()): Promise<Platform> {
    // Loaded on demand: their packages take longer to load than a small command takes to run.
    const [{ Database }, { Jobs }, { createLog }] = await Promise.all([
      import('./database/database'),
      import('./jobs'),
      import('./log'),
    ]);
    const log = createLog(settings.logLevel);
    const database = await Database.open(settings, log);
    try {
      const secretKey = await loadSecretKey(settings, database);
      const stop = new AbortController();
      return new Platform(
        settings,
        clock,
        log,
        database,
        secretKey,
        new Jobs(database, log, stop.signal),
        stop,
      );
    } catch (error) {
      await database.close();
      throw error;
    }
  }

  /** For processes that keep running. */
  async scheduleUpkeep(): Promise<void> {
    await this.jobs.work(UPKEEP_QUEUE, () => this.database.upkeep());
    this.jobs.schedule(UPKEEP_QUEUE, UPKEEP_TIMES);
  }

  beginStopping(): void {
    this.stop.abort(new Error('It was stopped.'));
  }

  async close(): Promise<void> {
    this.beginStopping();
    await this.jobs.stop().finally(() => this.database.close());
  }
}
