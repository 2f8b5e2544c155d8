import { ApiKeys, waitForCachedCallers } from '@trisage/intel/access';
import { LookupModule } from '@trisage/intel/lookup';
import { PublishingModule } from '@trisage/intel/publishing';
import { intelServer } from '@trisage/intel/server';
import { ThreatsModule } from '@trisage/intel/threats';
import { eventually, examplePath, hasRedis, TestRedis } from '@trisage/testing';
import { TestServer } from '@trisage/testing-server';
import { Redis } from 'ioredis';
import { randomUUID } from 'node:crypto';

const LOOKUP = '/v1/cve/CVE-2021-44228';
const app = TestServer.use(intelServer([LookupModule, PublishingModule, ThreatsModule]));

const newKey = async (request = {}) => ({
  authorization: `Bearer ${await new ApiKeys(app.platform.database, app.platform.clock).issue({ email: `${randomUUID()}@example.com`, ...request })}`,
});
const burst = (servers, key, count) =>
  Promise.all(
    Array.from({ length: count }, (_, index) => servers[index % servers.length].api.get(LOOKUP, key)),
  );
const successes = (answers) => answers.filter(({ status }) => status === 200).length;
const remaining = ({ headers }) => Number(headers.get('x-ratelimit-remaining-day'));

beforeAll(() => app.sync(examplePath('feeds')));

it('lets exactly 60 of 200 concurrent Community calls through, and charges only those', async () => {
  const answers = await burst([app], await newKey(), 200);
  expect(successes(answers)).toBe(60);
  const refused = answers.findLast(({ status }) => status !== 200);
  expect(refused).toMatchObject({
    status: 429,
    body: {
      window: 'minute',
      limit: 'calls',
      next_tier: 'developer',
      upgrade_url: `${app.api.url}/tiers`,
    },
  });
  expect(remaining(refused)).toBe(940);
  expect(Number(refused.headers.get('retry-after'))).toBeGreaterThan(0);
});

it("counts an account's keys together, by its contract, and names no next tier above Enterprise", async () => {
  const account = { email: 'contract@example.com', tier: 'enterprise', perDay: 2 };
  const [first, second] = [await newKey(account), await newKey(account)];
  expect([remaining(await app.api.get(LOOKUP, first)), remaining(await app.api.get(LOOKUP, second))]).toEqual(
    [1, 0],
  );
  const { status, body } = await app.api.get(LOOKUP, first);
  expect([status, body.window, body.next_tier]).toEqual([429, 'day', undefined]);
});

it('charges an answer that finds nothing, but no refusal', async () => {
  const key = await newKey();
  const paths = [
    '/v1/cve/CVE-2099-0001',
    '/v1/cve/oops',
    '/v1/bulk/manifest',
    '/v1/actor/cve/CVE-2021-44228?include_heuristic=1',
    '/v1/nowhere',
    '/v1',
  ];
  const answers = [];
  for (const path of paths) answers.push(await app.api.get(path, key));
  expect(answers.map((answer) => [answer.status, remaining(answer)])).toEqual([
    [404, 999],
    [400, 999],
    [402, 999],
    [402, 999],
    [404, 999],
    [200, 999],
  ]);
});

it('cuts a page to the records left today, and keeps the counts over a restart', async () => {
  const key = await newKey({ email: 'records@example.com' });
  expect((await app.api.get('/v1/cve?limit=50', key)).body.count).toBe(16);
  await app.api.get(LOOKUP, key);
  await app.restart(() =>
    app.platform.database.query('UPDATE quota_count SET records = records + 4980 WHERE records = 16'),
  );

  expect((await app.api.get('/v1/cve', key)).body).toMatchObject({
    count: 4,
    next_cursor: expect.any(String),
  });
  expect(await app.api.get('/v1/cve', key)).toMatchObject({
    status: 429,
    body: { window: 'day', limit: 'list_records' },
  });
  expect((await app.api.get('/v1/usage', key)).body).toMatchObject({
    tier: 'community',
    rate_per_min: 60,
    today: { used: 4, limit_per_day: 1000, list_records_used: 5000 },
    usage: [
      { route: '/v1/cve', calls: 2 },
      { route: '/v1/cve/{id}', calls: 1 },
      { route: '/v1/usage', calls: 1 },
    ],
  });
});

it('refuses a key in steady use as soon as its revocation has returned', async () => {
  const key = await newKey({ tier: 'enterprise' });
  await burst([app], key, 5);
  await app.platform.database.query(
    'UPDATE api_key SET revoked_at = now() WHERE id = (SELECT max(id) FROM api_key)',
  );
  await Promise.all([waitForCachedCallers(), burst([app], key, 50)]);
  expect((await app.api.get(LOOKUP, key)).status).toBe(401);
});

(hasRedis() ? describe : describe.skip)('two replicas on Redis', () => {
  let redis, pair;
  const limitsOf = async ({ api }) => (await api.get('/ready')).body.limits;

  beforeAll(async () => {
    redis = await TestRedis.start();
    pair = await Promise.all([app.replica({ REDIS_URL: redis.url }), app.replica({ REDIS_URL: redis.url })]);
  });
  beforeEach(() =>
    eventually(async () => expect(await Promise.all(pair.map(limitsOf))).toEqual(['redis', 'redis'])),
  );
  afterAll(async () => {
    await Promise.all(pair.map((one) => one.close()));
    await redis.stop();
  });

  it('let exactly 60 of 200 through between them', async () => {
    expect(successes(await burst(pair, await newKey(), 200))).toBe(60);
  });

  it('say so when Redis answers but refuses to count', async () => {
    const key = await newKey();
    const client = new Redis(redis.url);
    const limitsWith = async (maxmemory) => {
      await client.config('SET', 'maxmemory', maxmemory);
      expect((await pair[0].api.get(LOOKUP, key)).status).toBe(200);
      return limitsOf(pair[0]);
    };
    try {
      expect([await limitsWith(1), await limitsWith(0)]).toEqual(['per_process_fallback', 'redis']);
    } finally {
      client.disconnect();
    }
  });

  it('each keep their own count while Redis is away, and say so', async () => {
    const key = await newKey();
    await burst([pair[0]], key, 10);
    await redis.stop();
    await eventually(async () => expect(await limitsOf(pair[0])).toBe('per_process_fallback'));
    expect(successes(await burst([pair[0]], key, 70))).toBe(50);
    await redis.resume();
    await eventually(async () => expect(await limitsOf(pair[0])).toBe('redis'));
  });
});
