export const MINUTE_MS = 60_000;
export const DAY_MS = 86_400_000;

/** `Infinity` is no limit. */
export interface Quota {
  perMinute: number;
  perDay: number;
  recordsPerDay?: number;
}

/** What one subject has used. A minute starts with its first call; a day at 00:00 UTC. */
export interface Usage {
  minuteStart: number;
  minuteCalls: number;
  /** Days since 1970. */
  day: number;
  dayCalls: number;
  dayRecords: number;
}

export type Refused = 'minute' | 'day' | 'records';

export interface Verdict {
  /** Null when the call may go ahead. A refused call is not charged. */
  refused: Refused | null;
  /** Until the call would be allowed; 0 when it is. */
  retryAfterSeconds: number;
  /** How many of the records asked for were granted. */
  records: number;
  /** Afterwards. */
  usage: Usage;
}

/** Gives back part of what a verdict charged, unless its window has ended meanwhile. */
export interface Refund {
  charged: Pick<Usage, 'minuteStart' | 'day'>;
  calls: number;
  records: number;
}

/** Times are in milliseconds since 1970. A store may answer at once, or with a promise. */
export interface QuotaStore {
  /** Checks every limit and charges the call, in one step. */
  charge(subject: string, quota: Quota, now: number, records?: number): Verdict | Promise<Verdict>;
  refund(subject: string, refund: Refund): void | Promise<void>;
  usage(subject: string, now: number): Usage | Promise<Usage>;
}

/** The usage that still counts. A clock that lags another's never reopens a day. */
export function usageAt(held: Usage | undefined, now: number): Usage {
  const today = Math.floor(now / DAY_MS);
  const inMinute = held !== undefined && held.minuteCalls > 0 && now < held.minuteStart + MINUTE_MS;
  const inDay = held !== undefined && held.day >= today;
  return {
    minuteStart: inMinute ? held.minuteStart : now,
    minuteCalls: inMinute ? held.minuteCalls : 0,
    day: inDay ? held.day : today,
    dayCalls: inDay ? held.dayCalls : 0,
    dayRecords: inDay ? held.dayRecords : 0,
  };
}

export function checkQuota(usage: Usage, quota: Quota, now: number, wanted: number): Verdict {
  const records = Math.max(0, Math.min(wanted, (quota.recordsPerDay ?? Infinity) - usage.dayRecords));
  const isMinuteFull = usage.minuteCalls >= quota.perMinute;
  const forDay = usage.dayCalls >= quota.perDay ? 'day' : wanted > 0 && records === 0 ? 'records' : null;
  if (forDay === null && !isMinuteFull) {
    const { minuteCalls, dayCalls, dayRecords } = usage;
    const charged = {
      ...usage,
      minuteCalls: minuteCalls + 1,
      dayCalls: dayCalls + 1,
      dayRecords: dayRecords + records,
    };
    return { refused: null, retryAfterSeconds: 0, records, usage: charged };
  }
  // A full minute can outlast the day.
  const until = Math.max(
    forDay ? (usage.day + 1) * DAY_MS : 0,
    isMinuteFull ? usage.minuteStart + MINUTE_MS : 0,
  );
  return {
    refused: forDay ?? 'minute',
    retryAfterSeconds: Math.ceil((until - now) / 1000),
    records: 0,
    usage,
  };
}

/** @deprecated Use `checkQuota`. */
export const judge = checkQuota;
