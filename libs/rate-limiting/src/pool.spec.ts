import { Pool } from '.';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

it('has no queue unless it is given a wait', async () => {
  const pool = new Pool({ size: 1 });
  const release = await pool.acquire();
  expect(await pool.acquire()).toBeNull();
  release();
  release();
  expect(pool.inUse).toBe(0);
});

it('hands a place to the first in the queue, and turns away those who waited too long', async () => {
  const pool = new Pool({ size: 1, waitMs: 15_000, longestQueue: 2 });
  const release = await pool.acquire();
  const [first, second] = [pool.acquire(), pool.acquire()];
  expect(await pool.acquire()).toBeNull();
  jest.advanceTimersByTime(14_999);
  release();
  jest.advanceTimersByTime(1);
  expect([await first, await second, pool.inUse]).toEqual([expect.any(Function), null, 1]);
});

it('keeps no place for one who has left', async () => {
  const pool = new Pool({ size: 1, waitMs: 15_000 });
  const release = await pool.acquire();
  const leaving = new AbortController();
  const waiting = pool.acquire(leaving.signal);
  leaving.abort();
  release();
  expect([await waiting, await pool.acquire(leaving.signal), pool.inUse]).toEqual([null, null, 0]);
});
