import { type Day, dayOf } from '@trisage/cve-model';
import { setTimeout as delay } from 'node:timers/promises';

/** The time, as one service, so that tests can replace it. */
export class Clock {
  now(): Date {
    return new Date();
  }

  today(): Day {
    return dayOf(this.now());
  }

  sleep(ms: number, signal?: AbortSignal): Promise<void> {
    return delay(ms, undefined, { signal });
  }
}
