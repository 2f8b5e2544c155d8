export interface FakeClock {
  now(): Date;
  /** Returns at once, with the clock moved on. */
  sleep(ms: number, signal?: AbortSignal): Promise<void>;
  sleeps: number[];
}

export function fakeClock(start: string): FakeClock {
  let time = Date.parse(start);
  const sleeps: number[] = [];
  return {
    sleeps,
    now: () => new Date(time),
    sleep: async (ms, signal) => {
      const wakeAt = time + ms;
      sleeps.push(ms);
      // Lets concurrent sleepers start first, so that their waits overlap as real ones would.
      await new Promise(setImmediate);
      signal?.throwIfAborted();
      time = Math.max(time, wakeAt);
    },
  };
}
