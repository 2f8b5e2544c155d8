import {
  DAY_MS,
  judge,
  MINUTE_MS,
  type Quota,
  type QuotaStore,
  type Refund,
  type Usage,
  usageAt,
  type Verdict,
} from './quota';

const FIELDS = ['minuteStart', 'minuteCalls', 'day', 'dayCalls', 'dayRecords'] as const;
const READ = `local held = redis.call('HMGET', KEYS[1], ${FIELDS.map((field) => `'${field}'`).join(', ')})
  local start, minute, day, calls, records = tonumber(held[1]) or 0, tonumber(held[2]) or 0, tonumber(held[3]) or 0,
    tonumber(held[4]) or 0, tonumber(held[5]) or 0`;
const write = (start: string, minute: string, calls: string, records: string): string =>
  `redis.call('HSET', KEYS[1], 'minuteStart', ${start}, 'minuteCalls', ${minute}, 'day', day, 'dayCalls', ${calls}, 'dayRecords', ${records})`;

// Charges by the rules of `usageAt` and `judge`, and returns the usage from before, for `judge` to word the verdict.
const CHARGE = `${READ}
  local now, wanted = tonumber(ARGV[1]), tonumber(ARGV[5])
  local today = math.floor(now / ${DAY_MS})
  if minute == 0 or now >= start + ${MINUTE_MS} then start, minute = now, 0 end
  if day < today then day, calls, records = today, 0, 0 end
  local granted = math.max(0, math.min(wanted, tonumber(ARGV[4]) - records))
  if minute < tonumber(ARGV[2]) and calls < tonumber(ARGV[3]) and (wanted == 0 or granted > 0) then
    ${write('start', 'minute + 1', 'calls + 1', 'records + granted')}
    if minute == 0 then redis.call('PEXPIRE', KEYS[1], ${2 * DAY_MS}) end
  end
  return { start, minute, day, calls, records }`;

const REFUND = `${READ}
  if not held[1] then return end
  if start == tonumber(ARGV[1]) then minute = math.max(0, minute - ARGV[3]) end
  if day == tonumber(ARGV[2]) then calls, records = math.max(0, calls - ARGV[3]), math.max(0, records - ARGV[4]) end
  ${write('start', 'minute', 'calls', 'records')}`;

/** What it uses of an `ioredis` client. */
export interface Redis {
  defineCommand(name: string, definition: { numberOfKeys: number; lua: string }): void;
  hmget(key: string, ...fields: string[]): Promise<(string | null)[]>;
}

interface Scripts {
  trisageCharge(key: string, ...values: number[]): Promise<number[]>;
  trisageRefund(key: string, ...values: number[]): Promise<null>;
}

/** Counts that any number of processes share. */
export class RedisStore implements QuotaStore {
  private readonly redis: Redis & Scripts;

  constructor(
    redis: Redis,
    private readonly prefix = 'trisage:quota:',
  ) {
    redis.defineCommand('trisageCharge', { numberOfKeys: 1, lua: CHARGE });
    redis.defineCommand('trisageRefund', { numberOfKeys: 1, lua: REFUND });
    this.redis = redis as Redis & Scripts;
  }

  async charge(subject: string, quota: Quota, now: number, records = 0): Promise<Verdict> {
    const limits = [quota.perMinute, quota.perDay, quota.recordsPerDay ?? Infinity].map((limit) =>
      Math.min(limit, Number.MAX_SAFE_INTEGER),
    );
    return judge(
      toUsage(await this.redis.trisageCharge(this.prefix + subject, now, ...limits, records)),
      quota,
      now,
      records,
    );
  }

  async refund(subject: string, { charged, calls, records }: Refund): Promise<void> {
    await this.redis.trisageRefund(this.prefix + subject, charged.minuteStart, charged.day, calls, records);
  }

  async usage(subject: string, now: number): Promise<Usage> {
    return usageAt(toUsage((await this.redis.hmget(this.prefix + subject, ...FIELDS)).map(Number)), now);
  }
}

function toUsage([minuteStart = 0, minuteCalls = 0, day = 0, dayCalls = 0, dayRecords = 0]: number[]): Usage {
  return { minuteStart, minuteCalls, day, dayCalls, dayRecords };
}
