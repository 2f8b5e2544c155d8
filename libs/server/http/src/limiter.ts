import { Injectable, type OnModuleInit, type OnApplicationShutdown } from '@nestjs/common';
import { type Day, dayOf } from '@trisage/cve-model';
import {
  DAY_MS,
  FallbackStore,
  MemoryStore,
  type Quota,
  type QuotaStore,
  RedisStore,
  type Usage,
} from '@trisage/rate-limiting';
import { type Columns, Mutex, Platform, Refusal, rowsAsSelect, tryAgainIn } from '@trisage/server/platform';
import type { Redis } from 'ioredis';
import { once } from 'node:events';
import { hash } from 'node:crypto';
import { Readiness } from './readiness';

const REDIS_TIMEOUT_MS = 1_000;
const SAVE_MS = 2_000;

const COLUMNS: Columns<[string, Usage]> = {
  subject: ['text', ([subject]) => subject],
  day: ['date', ([, { day }]) => dayOf(new Date(day * DAY_MS))],
  calls: ['bigint', ([, { dayCalls }]) => dayCalls],
  records: ['bigint', ([, { dayRecords }]) => dayRecords],
};

/** The counts behind every limit: in Redis if there is one, else in memory and saved to the database. */
@Injectable()
export class Limiter implements OnModuleInit, OnApplicationShutdown {
  private readonly memory = new MemoryStore();
  private readonly saves = new Mutex();
  private timer: NodeJS.Timeout | undefined;
  private prunedOn: Day | null = null;
  private redis: Redis | null = null;
  /** A connection is not enough: a Redis that is full or read-only refuses every charge. */
  private isRedisCounting = true;
  store: QuotaStore = this.memory;

  constructor(
    private readonly platform: Platform,
    private readonly readiness: Readiness,
  ) {}

  async onModuleInit(): Promise<void> {
    const { database, clock, settings } = this.platform;
    const saved = await database.query<{ subject: string; calls: number; records: number }>(
      'SELECT subject, calls, records FROM quota_count WHERE day = $1',
      [clock.today()],
    );
    const now = clock.now().getTime();
    for (const { subject, calls, records } of saved) {
      this.memory.set(subject, { ...this.memory.usage(subject, now), dayCalls: calls, dayRecords: records });
    }
    this.memory.takeChanges(now);
    this.readiness.report('limits', () =>
      !this.redis
        ? 'memory'
        : this.redis.status === 'ready' && this.isRedisCounting
          ? 'redis'
          : 'per_process_fallback',
    );
    this.timer = setInterval(() => void this.save(), SAVE_MS);
    if (settings.redisUrl) await this.connect(settings.redisUrl);
  }

  onApplicationShutdown(): Promise<void> {
    clearInterval(this.timer);
    this.redis?.disconnect();
    return this.save();
  }

  /** A throttle for anything but API calls. The subject may name a person, so only its hash is kept. */
  async take(subject: string, quota: Quota): Promise<void> {
    const { refused, retryAfterSeconds } = await this.store.charge(
      hash('sha256', subject, 'base64'),
      quota,
      this.platform.clock.now().getTime(),
    );
    if (!refused) return;
    const fields = { window: refused === 'minute' ? 'minute' : 'day' };
    throw new Refusal('busy', `Too many attempts. ${tryAgainIn(retryAfterSeconds)}`, null, {
      retryAfterSeconds,
      fields,
    });
  }

  save(): Promise<void> {
    return this.saves
      .run(() => this.write())
      .catch((err: unknown) =>
        this.platform.log.warn({ err }, 'The counts of the limits could not be saved yet'),
      );
  }

  private async write(): Promise<void> {
    const { clock, database } = this.platform;
    if (this.prunedOn !== clock.today()) {
      await database.query('DELETE FROM quota_count WHERE day < $1', [clock.today()]);
      this.prunedOn = clock.today();
    }
    const now = clock.now().getTime();
    const changes = this.memory.takeChanges(now);
    if (changes.length === 0) return;
    const { select, values } = rowsAsSelect(COLUMNS, changes);
    try {
      await database.query(
        `INSERT INTO quota_count (subject, day, calls, records) ${select} ORDER BY subject
       ON CONFLICT (subject) DO UPDATE SET day = excluded.day, calls = excluded.calls, records = excluded.records`,
        values,
      );
    } catch (error) {
      // Marks them as changed again: an account that has used up its day makes no further change.
      for (const [subject] of changes) this.memory.set(subject, this.memory.usage(subject, now));
      throw error;
    }
  }

  private async connect(url: string): Promise<void> {
    const { log } = this.platform;
    const { Redis } = await import('ioredis');
    // With no queue, a call fails at once while Redis is away; one that stops answering is dropped like one that is gone.
    const redis = new Redis(url, {
      enableOfflineQueue: false,
      maxRetriesPerRequest: 0,
      autoResendUnfulfilledCommands: false,
      socketTimeout: 3 * REDIS_TIMEOUT_MS,
      disconnectTimeout: 0,
    });
    const lost = (err?: unknown): void => {
      if (this.isRedisCounting && !this.platform.stopping.aborted)
        log.warn(err ? { err } : {}, 'Redis is failing, so limits are counted in this process');
      this.isRedisCounting = false;
    };
    const found = (): void => void (this.isRedisCounting = true);
    redis.on('error', lost).on('close', lost).on('ready', found);
    this.redis = redis;
    this.store = new FallbackStore(new RedisStore(redis), this.memory, (failure) =>
      failure ? lost(failure) : found(),
    );
    await once(redis, 'ready', { signal: AbortSignal.timeout(5 * REDIS_TIMEOUT_MS) }).catch(() => undefined);
  }
}
