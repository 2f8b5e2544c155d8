import { setImmediate as endOfTurn } from 'node:timers/promises';
import {
  DAY_MS,
  checkQuota,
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

// Charges some equal calls by the rules of `usageAt` and `checkQuota`, and returns the usage from before them.
const CHARGE = `${READ}
  local now, wanted = tonumber(ARGV[1]), tonumber(ARGV[5])
  local today = math.floor(now / ${DAY_MS})
  if minute == 0 or now >= start + ${MINUTE_MS} then start, minute = now, 0 end
  if day < today then day, calls, records = today, 0, 0 end
  local left = math.max(0, ARGV[4] - records)
  local allowed = math.ceil(math.min(ARGV[6], ARGV[2] - minute, ARGV[3] - calls))
  if wanted > 0 then allowed = math.min(allowed, math.ceil(left / wanted)) end
  if allowed > 0 then
    ${write('start', 'minute + allowed', 'calls + allowed', 'records + math.min(allowed * wanted, left)')}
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

interface Batch {
  calls: number;
  verdicts: Promise<Verdict[]>;
}

/** Counts that any number of processes share. */
export class RedisStore implements QuotaStore {
  private readonly redis: Redis & Scripts;
  private readonly batches = new Map<string, Batch>();

  constructor(
    redis: Redis,
    private readonly prefix = 'trisage:quota:',
  ) {
    redis.defineCommand('trisageCharge', { numberOfKeys: 1, lua: CHARGE });
    redis.defineCommand('trisageRefund', { numberOfKeys: 1, lua: REFUND });
    this.redis = redis as Redis & Scripts;
  }

  /** Equal calls that come in together share one script, which is most of the cost of a busy key. */
  async charge(subject: string, quota: Quota, now: number, records = 0): Promise<Verdict> {
    const name = `${now} ${quota.perMinute} ${quota.perDay} ${quota.recordsPerDay} ${records} ${subject}`;
    const batch: Batch = this.batches.get(name) ?? {
      calls: 0,
      verdicts: endOfTurn().then(() => {
        this.batches.delete(name);
        return this.chargeMany(subject, quota, now, records, batch.calls);
      }),
    };
    const place = batch.calls++;
    if (place === 0) this.batches.set(name, batch);
    return (await batch.verdicts)[place] as Verdict;
  }

  async refund(subject: string, { charged, calls, records }: Refund): Promise<void> {
    await this.redis.trisageRefund(this.prefix + subject, charged.minuteStart, charged.day, calls, records);
  }

  async usage(subject: string, now: number): Promise<Usage> {
    return usageAt(toUsage((await this.redis.hmget(this.prefix + subject, ...FIELDS)).map(Number)), now);
  }

  private async chargeMany(
    subject: string,
    quota: Quota,
    now: number,
    records: number,
    calls: number,
  ): Promise<Verdict[]> {
    const limits = [quota.perMinute, quota.perDay, quota.recordsPerDay ?? Infinity].map((limit) =>
      Math.min(limit, Number.MAX_SAFE_INTEGER),
    );
    let usage = toUsage(
      await this.redis.trisageCharge(this.prefix + subject, now, ...limits, records, calls),
    );
    return Array.from({ length: calls }, () => {
      const verdict = checkQuota(usage, quota, now, records);
      usage = verdict.usage;
      return verdict;
    });
  }
}

function toUsage([minuteStart = 0, minuteCalls = 0, day = 0, dayCalls = 0, dayRecords = 0]: number[]): Usage {
  return { minuteStart, minuteCalls, day, dayCalls, dayRecords };
}
