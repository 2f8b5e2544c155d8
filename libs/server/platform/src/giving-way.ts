import { setTimeout as delay } from 'node:timers/promises';

const SLICE_MS = 50;
const LOOK_MS = 5;
const BUSY = 0.5;
const LONGEST_PAUSE_MS = 1_000;

/** Lets long background work use an idle process fully, and a busy one for about a twentieth of the time. */
export class GivingWay {
  private resumedAt = performance.now();

  /** To be awaited between the steps of the work. */
  async pause(): Promise<void> {
    const pausedAt = performance.now();
    if (pausedAt - this.resumedAt < SLICE_MS) return;
    for (let ms = LOOK_MS; performance.now() - pausedAt < LONGEST_PAUSE_MS; ms = SLICE_MS) {
      const before = performance.eventLoopUtilization();
      await delay(ms);
      if (performance.eventLoopUtilization(before).utilization < BUSY) break;
    }
    this.resumedAt = performance.now();
  }
}
