import { eventually, testDatabase } from '@trisage/testing';
import { Follower, Platform, Settings } from '.';

let place, platform, log;

/** Copies one entry of `log` to another. */
class Copier extends Follower {
  runs = 0;
  beforeApplying = async () => {};

  constructor(
    private from,
    private to,
    options = {},
  ) {
    super(platform, { failure: 'It could not be copied', lock: to, ...options });
  }

  async lag() {
    return log[this.from] > log[this.to] ? log[this.from] : null;
  }

  async apply(position) {
    this.runs++;
    await this.beforeApplying();
    log[this.to] = position;
  }
}

beforeAll(async () => {
  place = await testDatabase();
  platform = await Platform.open(new Settings({ ...place.env, TRISAGE_LOG_LEVEL: 'silent' }));
});
beforeEach(() => void (log = { source: 1, first: 0, second: 0 }));
afterAll(() => platform.close().finally(place.drop));

it('applies a change once, however many follow it', async () => {
  const replicas = [new Copier('source', 'first'), new Copier('source', 'first')];
  await Promise.all(replicas.map((replica) => replica.whenCurrent()));
  expect([log.first, replicas[0].runs + replicas[1].runs]).toEqual([1, 1]);
});

it('brings the upstream follower up to date before a dependent one is read', async () => {
  const dependent = new Copier('first', 'second');
  new Copier('source', 'first').addDependent(dependent);
  await dependent.whenCurrent();
  expect(log.second).toBe(1);
});

it('tries again after a failure, and does nothing once it is stopped', async () => {
  const follower = new Copier('source', 'first', { everyMs: 10 });
  follower.beforeApplying = async () => {
    if (follower.runs === 1) throw new Error('Not yet');
  };
  follower.onApplicationBootstrap();
  await eventually(() => expect(log.first).toBe(1));
  await follower.onModuleDestroy();
  log.source = 2;
  await follower.whenCurrent();
  expect([log.first, follower.runs]).toEqual([1, 2]);
});

it('lets a reader go on while a long pass is under way', async () => {
  const follower = new Copier('source', 'first');
  let finish;
  follower.beforeApplying = () => new Promise((resolve) => (finish = resolve));
  await follower.whenCurrent();
  expect(log.first).toBe(0);
  finish();
  await eventually(() => expect(log.first).toBe(1));
});

it("can leave the work to the lock's holder", async () => {
  const follower = new Copier('source', 'first', { skipIfLocked: true });
  const lock = await platform.database.tryLock('first');
  await follower.whenCurrent();
  await lock.release();
  expect([follower.runs, follower.running]).toEqual([0, null]);
  await follower.whenCurrent();
  expect(log.first).toBe(1);
});
