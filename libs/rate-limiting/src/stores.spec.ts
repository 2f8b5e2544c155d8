import { hasRedis, TestRedis } from '@trisage/testing';
import fc from 'fast-check';
import { Redis } from 'ioredis';
import { randomUUID } from 'node:crypto';
import { FallbackStore, MemoryStore, RedisStore } from '.';

const at = (time) => Date.parse(`2026-03-01T${time}Z`);
const QUOTA = { perMinute: 3, perDay: 5, recordsPerDay: 10 };
let server, redis;

beforeAll(async () => {
  if (!hasRedis()) return;
  server = await TestRedis.start();
  redis = new Redis(server.url);
});

afterAll(async () => {
  redis?.disconnect();
  await server?.stop();
});

const newRedisStore = () => new RedisStore(redis, randomUUID());

describe.each([['memory', () => new MemoryStore()], ...(hasRedis() ? [['Redis', newRedisStore]] : [])])(
  'the %s store',
  (_name, newStore) => {
    let store;
    beforeEach(() => (store = newStore()));
    const call = (time, records = 0, quota = QUOTA) => store.charge('a', quota, at(time), records);
    const calls = async (...times) => {
      for (const time of times) expect((await call(time)).refused).toBeNull();
    };

    it('refuses until the minute that began with the first call is over', async () => {
      await calls('12:00:30', '12:00:59', '12:01:01');
      expect(await call('12:01:10')).toMatchObject({ refused: 'minute', retryAfterSeconds: 20 });
      expect(await call('12:01:29.999')).toMatchObject({ refused: 'minute', retryAfterSeconds: 1 });
      expect(await call('12:01:30')).toMatchObject({ refused: null, usage: { minuteCalls: 1, dayCalls: 4 } });
    });

    it('refuses until midnight once the day is used', async () => {
      await calls('01:00:00', '02:00:00', '03:00:00', '04:00:00', '05:00:00');
      expect(await call('23:00:00')).toMatchObject({ refused: 'day', retryAfterSeconds: 3600 });
      expect(await call('24:00:00')).toMatchObject({ refused: null, usage: { dayCalls: 1 } });
    });

    it('says to wait for a full minute that outlasts the day', async () => {
      await calls('01:00:00', '02:00:00', '23:59:50', '23:59:50', '23:59:50');
      expect(await call('23:59:55')).toMatchObject({ refused: 'day', retryAfterSeconds: 55 });
    });

    it('cuts records to what is left, and then refuses only calls that want some', async () => {
      expect([(await call('01:00:00', 7)).records, (await call('02:00:00', 7)).records]).toEqual([7, 3]);
      expect((await call('03:00:00', 1)).refused).toBe('records');
      expect((await call('03:00:00')).usage).toMatchObject({ dayCalls: 3, dayRecords: 10 });
      expect((await call('04:00:00', 99, { perMinute: 3, perDay: Infinity })).records).toBe(99);
    });

    it('gives back only to the windows that were charged', async () => {
      const { usage: charged } = await call('01:00:00', 7);
      await call('02:00:00');
      await store.refund('a', { charged, calls: 1, records: 5 });
      expect(await store.usage('a', at('02:00:01'))).toMatchObject({
        minuteCalls: 1,
        dayCalls: 1,
        dayRecords: 2,
      });
      expect(await store.usage('b', at('02:00:01'))).toMatchObject({ minuteCalls: 0, dayCalls: 0 });
    });

    it('lets exactly the limit through of many calls at once', async () => {
      const verdicts = await Promise.all(
        Array.from({ length: 200 }, () => call('12:00:00', 0, { perMinute: 60, perDay: 1000 })),
      );
      expect(verdicts.filter(({ refused }) => !refused)).toHaveLength(60);
    });

    it('judges calls that come together as it would one by one', async () => {
      const bursts = fc.array(fc.tuple(fc.nat(70_000), fc.nat(6), fc.integer({ min: 1, max: 5 })));
      const quota = { perMinute: 4, perDay: 12, recordsPerDay: 17 };
      const property = fc.asyncProperty(bursts, async (sequence) => {
        const [subject, oneByOne] = [randomUUID(), new MemoryStore()];
        let now = at('23:56:00');
        for (const [gap, records, length] of sequence) {
          now += gap;
          const burst = (on) => Array.from({ length }, () => on.charge(subject, quota, now, records));
          expect(await Promise.all(burst(store))).toEqual(burst(oneByOne));
          expect(await store.usage(subject, now)).toEqual(oneByOne.usage(subject, now));
        }
      });
      await fc.assert(property, { seed: 1, numRuns: 60 });
    });

    it('gives a Retry-After that is enough, and not a second too long', async () => {
      const steps = fc.array(
        fc.record({ gap: fc.oneof(fc.nat(40_000), fc.nat(50_000_000)), records: fc.nat(6) }),
        { maxLength: 25 },
      );
      const property = fc.asyncProperty(steps, async (sequence) => {
        const subject = randomUUID();
        let now = at('23:58:00');
        for (const { gap, records } of sequence) {
          const { refused, retryAfterSeconds } = await store.charge(subject, QUOTA, (now += gap), records);
          if (!refused) continue;
          now += retryAfterSeconds * 1000;
          expect((await store.charge(subject, QUOTA, now - 1000, records)).refused).not.toBeNull();
          expect((await store.charge(subject, QUOTA, now, records)).refused).toBeNull();
        }
      });
      await fc.assert(property, { seed: 1, numRuns: 40 });
    });
  },
);

it('goes on from the last shared count when the shared store fails', async () => {
  const shared = new MemoryStore();
  const store = new FallbackStore(shared, new MemoryStore());
  shared.charge('a', QUOTA, at('12:00:00'));
  await store.charge('a', QUOTA, at('12:00:00'));
  shared.charge = () => Promise.reject(new Error('Gone'));
  const refusals = [
    await store.charge('a', QUOTA, at('12:00:01')),
    await store.charge('a', QUOTA, at('12:00:02')),
  ];
  expect(refusals.map(({ refused }) => refused)).toEqual([null, 'minute']);
});
