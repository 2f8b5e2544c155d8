import { setTimeout as delay } from 'node:timers/promises';

const LOOK_MS = 2;

/**
 * A request is several statements in a row. If long work took every other turn, each of them would wait behind
 * a step of it. So the work waits, for at most `mostMs`, until it has twice found the connection unused.
 */
export async function untilQuiet(isInUse: () => boolean, mostMs: number): Promise<void> {
  const until = performance.now() + mostMs;
  for (
    let quiet = isInUse() ? 0 : 2;
    quiet < 2 && performance.now() < until;
    quiet = isInUse() ? 0 : quiet + 1
  )
    await delay(LOOK_MS);
}
