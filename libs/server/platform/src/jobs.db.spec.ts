import { eventually, testDatabase } from '@trisage/testing';
import { once } from 'node:events';
import { Settings } from './config/settings';
import { nextTimeOf } from './jobs';
import { Platform } from './platform';

let place, platform;
const open = () => Platform.open(new Settings({ ...place.env, TRISAGE_LOG_LEVEL: 'silent' }));
const statesIn = async (queue) =>
  (await platform.database.query('SELECT state FROM pgboss.job WHERE name = $1', [queue])).map(
    ({ state }) => state,
  );
const reaches = (queue, states) => eventually(async () => expect(await statesIn(queue)).toEqual(states));

beforeAll(async () => {
  place = await testDatabase();
  platform = await open();
});
afterAll(async () => {
  await platform.close();
  await place.drop();
});

it('runs a job only if its transaction commits', async () => {
  const { jobs, database } = platform;
  const ran = [];
  await jobs.work('mail', async (data) => void ran.push(data));
  const undone = database.transaction(async (sql) => {
    await jobs.enqueue('mail', { n: 1 }, sql);
    throw new Error('Undo');
  });
  await expect(undone).rejects.toThrow('Undo');
  await database.transaction((sql) => jobs.enqueue('mail', { n: 2 }, sql));
  await reaches('mail', ['completed']);
  expect(ran).toEqual([{ n: 2 }]);
});

it('refuses a job for a queue that does not exist', async () => {
  await platform.jobs.work('spelt', async () => undefined);
  await expect(platform.jobs.enqueue('misspelt')).rejects.toThrow('no job queue named misspelt');
});

it('retries a failing job as often as the latest policy says', async () => {
  const earlier = await open();
  await earlier.jobs.work('flaky', async () => undefined);
  await earlier.close();
  const handler = jest.fn().mockRejectedValue(new Error('Failed'));
  await platform.jobs.work('flaky', handler, { retries: 2 });
  await platform.jobs.enqueue('flaky');
  await reaches('flaky', ['failed']);
  expect(handler).toHaveBeenCalledTimes(3);
});

it('carries on when the end of a job cannot be recorded', async () => {
  const ran = [];
  await platform.jobs.work('unlucky', async ({ n }) => void ran.push(n));
  await platform.database.query(
    `ALTER TABLE pgboss.job ADD CONSTRAINT jam CHECK (name <> 'unlucky' OR state <> 'completed' OR data->>'n' <> '1')`,
  );
  await platform.jobs.enqueue('unlucky', { n: 1 });
  await platform.jobs.enqueue('unlucky', { n: 2 });
  await eventually(async () => expect(await statesIn('unlucky')).toContain('completed'));
  await platform.database.query('ALTER TABLE pgboss.job DROP CONSTRAINT jam');
  await reaches('unlucky', ['completed', 'completed']);
  expect(ran).toEqual([1, 2]);
});

it('gives up a job that loses its process three times, with its twins, and goes on to others', async () => {
  const { jobs, database } = platform;
  const ran = [];
  await jobs.work('fatal', async ({ n }) => {
    ran.push(n);
    if (n === 1) throw new Error('Killed');
  });
  // A failure that cannot be recorded leaves what a killed process leaves: an active job and a free lock.
  await database.query(
    `ALTER TABLE pgboss.job ADD CONSTRAINT killed CHECK (output->>'message' IS DISTINCT FROM 'Killed')`,
  );
  const settles = (states) =>
    eventually(async () => {
      jobs.wake('fatal');
      expect((await statesIn('fatal')).sort()).toEqual(states);
    });
  await jobs.enqueue('fatal', { n: 1 });
  await settles(['failed']);
  for (const n of [1, 2]) await jobs.enqueue('fatal', { n });
  await settles(['completed', 'failed', 'failed']);
  expect(ran).toEqual([1, 1, 1, 2]);

  await database.query('ALTER TABLE pgboss.job DROP CONSTRAINT killed');
  await database.query(
    `UPDATE pgboss.job SET completed_on = now() - interval '11 minutes' WHERE name = 'fatal'`,
  );
  await jobs.enqueue('fatal', { n: 1 });
  await settles(['completed', 'failed', 'failed', 'failed']);
  expect(ran).toEqual([1, 1, 1, 2, 1]);
});

it('runs the waiting job and the interrupted one after a restart', async () => {
  const untilStopped = jest.fn(async (_data, stopping) => {
    await once(stopping, 'abort');
    stopping.throwIfAborted();
  });
  await platform.jobs.work('long', untilStopped);
  for (const n of [1, 2]) await platform.jobs.enqueue('long', { n });
  await eventually(() => expect(untilStopped).toHaveBeenCalled());
  await platform.close();

  platform = await open();
  const ran = [];
  await platform.jobs.work('long', async ({ n }) => void ran.push(n));
  await reaches('long', ['completed', 'completed']);
  expect(ran.sort()).toEqual([1, 2]);
});

it('enqueues each scheduled time once, however many replicas there are', async () => {
  const replicas = [await open(), await open()];
  for (const { jobs } of replicas) await jobs.work('timed', async () => undefined);
  // Two seconds that follow each other, and do not come again for an hour.
  const first = new Date(Date.now() + 2000);
  for (const time of [first, new Date(first.getTime() + 1000)]) {
    for (const { jobs } of replicas)
      jobs.schedule('timed', `${time.getUTCSeconds()} ${time.getUTCMinutes()} * * * *`);
  }
  await eventually(() => expect(Date.now()).toBeGreaterThan(first.getTime() + 1000));
  await reaches('timed', ['completed', 'completed']);
  for (const replica of replicas) await replica.close();
  expect(await statesIn('timed')).toHaveLength(2);
});

it('reads cron patterns in UTC', () => {
  expect(nextTimeOf('15 14 * * *', new Date('2026-03-01T14:15:00Z'))).toEqual(
    new Date('2026-03-02T14:15:00Z'),
  );
});
