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

/** Counts for one process. */
export class MemoryStore implements QuotaStore {
  private readonly usages = new Map<string, Usage>();
  private readonly changed = new Set<string>();

  charge(subject: string, quota: Quota, now: number, records = 0): Verdict {
    const verdict = checkQuota(this.usage(subject, now), quota, now, records);
    if (!verdict.refused) this.set(subject, verdict.usage);
    return verdict;
  }

  refund(subject: string, { charged, calls, records }: Refund): void {
    const held = this.usages.get(subject);
    if (!held) return;
    const [inMinute, inDay] = [held.minuteStart === charged.minuteStart, held.day === charged.day];
    this.set(subject, {
      ...held,
      minuteCalls: Math.max(0, held.minuteCalls - (inMinute ? calls : 0)),
      dayCalls: Math.max(0, held.dayCalls - (inDay ? calls : 0)),
      dayRecords: Math.max(0, held.dayRecords - (inDay ? records : 0)),
    });
  }

  usage(subject: string, now: number): Usage {
    return usageAt(this.usages.get(subject), now);
  }

  /** Also for taking over counts that were saved, or that another store made. */
  set(subject: string, usage: Usage): void {
    this.usages.set(subject, usage);
    this.changed.add(subject);
  }

  /** What has changed since the last call, for saving. It also forgets subjects whose windows have all ended. */
  takeChanges(now: number): [subject: string, usage: Usage][] {
    const changes = [...this.changed].map((subject): [string, Usage] => [subject, this.usage(subject, now)]);
    this.changed.clear();
    for (const [subject, { day, minuteStart }] of this.usages) {
      if (now >= Math.max((day + 1) * DAY_MS, minuteStart + MINUTE_MS)) this.usages.delete(subject);
    }
    return changes;
  }
}
