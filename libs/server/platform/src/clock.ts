import { type Day, dayOf } from '@trisage/cve-model';
import { setTimeout as delay } from 'node:timers/promises';

/** The time, as one service, so that tests can replace it. */
export class Clock {
  now(): Date {
    return new Date();
  }

  /** As ISO text, some milliseconds from now. */
  timestamp(offsetMs = 0): string {
    return new Date(this.now().getTime() + offsetMs).toISOString();
  }

  /** For measuring how long something has taken. It never goes back. */
  elapsedMs(): number {
    return performance.now();
  }

  today(): Day {
    return dayOf(this.now());
  }

  sleep(ms: number, signal?: AbortSignal): Promise<void> {
    return delay(ms, undefined, { signal });
  }
}
