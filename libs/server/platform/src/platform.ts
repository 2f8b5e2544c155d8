import { Clock } from './clock';
import { loadSecretKey } from './config/secret-key';
import type { Settings } from './config/settings';
import { Database } from './database/database';
import { Jobs } from './jobs';
import { createLog, type Log } from './log';

const UPKEEP_QUEUE = 'database-upkeep';
const UPKEEP_TIMES = '40 */6 * * *';

/** What every server and command stands on. One process has one. */
export class Platform {
  private readonly stop = new AbortController();
  /** Tells long work to end early. */
  readonly stopping = this.stop.signal;
  readonly jobs: Jobs;

  private constructor(
    readonly settings: Settings,
    readonly clock: Clock,
    readonly log: Log,
    readonly database: Database,
    readonly secretKey: string,
  ) {
    this.jobs = new Jobs(database, log, this.stopping);
  }

  static async open(settings: Settings, clock = new Clock()): Promise<Platform> {
    const log = createLog(settings.logLevel);
    const database = await Database.open(settings, log);
    try {
      const secretKey = await loadSecretKey(settings, database);
      return new Platform(settings, clock, log, database, secretKey);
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
