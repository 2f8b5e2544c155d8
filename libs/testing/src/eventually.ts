import { setTimeout as delay } from 'node:timers/promises';

const TIMEOUT_MS = 60_000;

/** Repeats a check until it passes. The limit catches hangs; it is not a speed check. */
export async function eventually<T>(check: () => T | Promise<T>): Promise<T> {
  for (const start = performance.now(); ; await delay(100)) {
    try {
      return await check();
    } catch (error) {
      if (performance.now() - start > TIMEOUT_MS) throw error;
    }
  }
}
