import { Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import { addDays, type Day, dayOf } from '@trisage/cve-model';
import { DAY_MS } from '@trisage/rate-limiting';
import { type Columns, Mutex, Platform, rowsAsSelect } from '@trisage/server/platform';

const FLUSH_MS = 2_000;
export const USAGE_DAYS = 30;

interface Tally {
  accountId: number;
  /** Days since 1970. */
  day: number;
  route: string;
  calls: number;
}

const COLUMNS: Columns<Tally> = {
  account_id: ['integer', ({ accountId }) => accountId],
  day: ['date', ({ day }) => dayOf(new Date(day * DAY_MS))],
  route: ['text', ({ route }) => route],
  calls: ['bigint', ({ calls }) => calls],
};

/** Calls by account, day and route, gathered in memory and written in batches. */
@Injectable()
export class UsageLog implements OnApplicationBootstrap, OnApplicationShutdown {
  private readonly pending = new Map<string, Tally>();
  private readonly flushes = new Mutex();
  private timer: NodeJS.Timeout | undefined;
  private prunedOn: Day | null = null;

  constructor(private readonly platform: Platform) {}

  onApplicationBootstrap(): void {
    this.timer = setInterval(() => void this.flush(), FLUSH_MS);
  }

  onApplicationShutdown(): Promise<void> {
    clearInterval(this.timer);
    return this.flush();
  }

  add(accountId: number, day: number, route: string, calls = 1): void {
    const key = `${accountId} ${day} ${route}`;
    const tally = this.pending.get(key);
    if (tally) tally.calls += calls;
    else this.pending.set(key, { accountId, day, route, calls });
  }

  /** The last 30 days, latest first. */
  async of(accountId: number): Promise<{ day: Day; route: string; calls: number }[]> {
    await this.flush();
    return this.platform.database.query(
      'SELECT day, route, calls FROM api_usage WHERE account_id = $1 AND day > $2 AND calls > 0 ORDER BY day DESC, route',
      [accountId, addDays(this.platform.clock.today(), -USAGE_DAYS)],
    );
  }

  private flush(): Promise<void> {
    return this.flushes
      .run(() => this.write())
      .catch((err: unknown) => this.platform.log.warn({ err }, 'Usage could not be saved yet'));
  }

  private async write(): Promise<void> {
    const { database, clock } = this.platform;
    const tallies = [...this.pending.values()];
    this.pending.clear();
    if (tallies.length > 0) {
      const { select, values } = rowsAsSelect(COLUMNS, tallies);
      // In key order, so that two replicas cannot deadlock.
      const upsert = `INSERT INTO api_usage AS held (account_id, day, route, calls) ${select} ORDER BY 1, 2, 3
        ON CONFLICT (account_id, day, route) DO UPDATE SET calls = held.calls + excluded.calls`;
      await database.query(upsert, values).catch((error: unknown) => {
        for (const { accountId, day, route, calls } of tallies) this.add(accountId, day, route, calls);
        throw error;
      });
    }
    const today = clock.today();
    if (this.prunedOn === today) return;
    await database.query('DELETE FROM api_usage WHERE day <= $1', [addDays(today, -USAGE_DAYS)]);
    this.prunedOn = today;
  }
}
