import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, beforeAll, beforeEach } from '@jest/globals';
import { Callers } from '@trisage/intel/access';
import { BoardListeners } from '@trisage/intel/publishing';
import { AddressGuard, SecretBox } from '@trisage/server/delivery';
import { Clock, Platform, Settings } from '@trisage/server/platform';
import { eventually, hasTinyproxy, testDatabase, TestProxy, TlsFront } from '@trisage/testing';
import { verify } from '@trisage/webhook-signing';
import { BoardOutbox } from './board-outbox';
import { Webhooks } from './webhooks';

const [MINUTE, DAY, ACCOUNT] = [60_000, 86_400_000, 900];
let time = Date.parse('2026-08-01T12:00:00Z');
const clock = Object.assign(new Clock(), { now: () => new Date(time) });
const guard = new AddressGuard({ allowHosts: ['127.0.0.1'] }, async () => []);
let place, platform, database, receiver, received, status, boards, outbox, webhooks, id;

function assemble(key = 'key') {
  const secrets = new SecretBox(key);
  boards = new BoardListeners();
  outbox = new BoardOutbox(platform, guard, boards, secrets, new Callers(database, clock));
  webhooks = new Webhooks(database, clock, guard, secrets, outbox);
}
const emit = (sql) => boards.emit(sql, { boardDate: clock.today(), entered: ['CVE-2026-1001'] });
const publish = () => database.transaction(emit);
const shown = async () => (await webhooks.list(ACCOUNT)).webhooks[0];
async function pass(...spans) {
  for (const ms of spans) {
    time += ms;
    await outbox.whenCurrent();
    await Promise.all(outbox.workers.values());
  }
  return received.length;
}
async function publishDays(days) {
  for (let day = 0; day < days; day++) {
    time += DAY - 11 * MINUTE;
    await publish();
    await pass(0, MINUTE, 10 * MINUTE);
  }
}

beforeAll(async () => {
  place = await testDatabase();
  platform = await Platform.open(new Settings({ ...place.env, TRISAGE_LOG_LEVEL: 'silent' }), clock);
  ({ database } = platform);
  await database.query(
    `INSERT INTO account (id, email, tier, created_at) VALUES ($1, 'a@example.com', 'scale', now())`,
    [ACCOUNT],
  );
  receiver = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    const { valid } = verify(' hush ', body, request.headers['x-intel-signature'], clock.now());
    received.push({ id: request.headers['x-intel-delivery'], valid, body: JSON.parse(body) });
    if (status) response.writeHead(status).end();
  });
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
});
beforeEach(async () => {
  [received, status] = [[], 500];
  await database.query(`DELETE FROM intel_webhook`);
  await database.query(`UPDATE account SET tier = 'scale'`);
  assemble();
  ({ id } = await webhooks.create(ACCOUNT, {
    url: `http://127.0.0.1:${receiver.address().port}`,
    secret: ' hush ',
  }));
});
afterAll(async () => {
  receiver.close().closeAllConnections();
  await platform.close();
  await place.drop();
});

it('tries at once, after a minute and after ten, with one id and a fresh signature', async () => {
  await publish();
  const counts = [];
  for (const ms of [0, MINUTE - 1, 1, 10 * MINUTE - 1, 1, DAY]) counts.push(await pass(ms));
  expect(counts).toEqual([1, 1, 2, 2, 3, 3]);
  expect(received).toEqual(Array(3).fill({ ...received[0], valid: true }));
  expect(await shown()).toMatchObject({
    failed_days: 1,
    last_delivery: { delivery_id: received[0].id, delivered: false, status_code: 500, error: 'bad_status' },
  });
});

it('sends once when two senders look at the same moment', async () => {
  status = 204;
  await publish();
  const other = outbox;
  assemble();
  await Promise.all([other.drain(id), pass(0)]);
  expect(await pass(DAY)).toBe(1);
});

it('sends nothing for a board that was rolled back', async () => {
  await expect(
    database.transaction((sql) => emit(sql).then(() => Promise.reject(new Error('Undo')))),
  ).rejects.toThrow('Undo');
  expect(await pass(0)).toBe(0);
});

it('takes over from a sender that died, with all three attempts left', async () => {
  await publish();
  await outbox.claimNext(id);
  expect(await pass(29_999)).toBe(0);
  expect(await pass(1, MINUTE, 10 * MINUTE)).toBe(3);
});

it('hands back a send that a shutdown cuts short', async () => {
  status = null;
  await publish();
  outbox.onApplicationBootstrap();
  await eventually(() => expect(received).toHaveLength(1));
  await outbox.onModuleDestroy();
  expect(await outbox.claimNext(id)).toMatchObject({ failedAttempts: 0 });
});

it('switches off after seven failed days, until a test succeeds', async () => {
  await publishDays(6);
  await publish();
  await pass(0, MINUTE, 10 * MINUTE);
  expect(await shown()).toMatchObject({ status: 'active', failed_days: 6 });
  await publishDays(2);
  expect(received).toHaveLength(8 * 3);
  await webhooks.test(ACCOUNT, id);
  expect(await shown()).toMatchObject({ status: 'disabled', failed_days: 7 });

  status = 200;
  await webhooks.test(ACCOUNT, id);
  expect(received.at(-1)).toMatchObject({ valid: true, body: { event: 'act.entered', test: true } });
  expect(await shown()).toMatchObject({ status: 'active', failed_days: 0 });
});

it('starts the count again after a success, and does not count that day', async () => {
  await publishDays(3);
  status = 200;
  await publishDays(1);
  status = 500;
  await publish();
  await pass(0, MINUTE, 10 * MINUTE);
  expect((await shown()).failed_days).toBe(0);
});

it.each([
  ['the webhook is deleted', () => webhooks.delete(ACCOUNT, id)],
  ['the account drops below Scale', () => database.query(`UPDATE account SET tier = 'commercial'`)],
])('sends no more once %s', async (_name, change) => {
  await publish();
  await pass(0);
  await change();
  await publish();
  expect(await pass(MINUTE, DAY)).toBe(1);
  expect(await database.query('SELECT id FROM intel_delivery')).toEqual([]);
});

it('sends nothing unsigned after the secret key has changed', async () => {
  assemble('another key');
  expect((await webhooks.test(ACCOUNT, id)).error).toBe('secret_unreadable');
  expect(received).toEqual([]);
});

it('stores the URL encrypted, and encrypts that of an earlier release once it has the right key', async () => {
  const url = `http://127.0.0.1:${receiver.address().port}/`;
  const stored = async () => (await database.query('SELECT url, sealed_url FROM intel_webhook'))[0];
  const expectSealed = async () => {
    expect((await stored()).url).toBeNull();
    expect(Buffer.from((await stored()).sealed_url).includes('127.0.0.1')).toBe(false);
    expect((await shown()).url).toBe(url);
  };
  await expectSealed();

  await database.query('UPDATE intel_webhook SET url = $1, sealed_url = NULL', [url]);
  assemble('another key');
  await webhooks.onModuleInit();
  expect(await stored()).toEqual({ url, sealed_url: null });
  assemble();
  await webhooks.onModuleInit();
  await expectSealed();
  await webhooks.test(ACCOUNT, id);
  expect(received).toMatchObject([{ valid: true }]);
});

(hasTinyproxy() ? it : it.skip)(
  'goes through the proxy, and says whether it or the certificate failed',
  async () => {
    const front = await TlsFront.start(`http://127.0.0.1:${receiver.address().port}`);
    const proxy = await TestProxy.start();
    const errorAt = async (url) =>
      (await webhooks.test(ACCOUNT, (await webhooks.create(ACCOUNT, { url })).id)).error;
    platform.settings.proxies.https = proxy.url;
    try {
      expect(await errorAt(proxy.expose('hooks.example.test', front.url))).toBe('bad_certificate');
      expect(await errorAt('https://absent.example.test')).toBe('proxy_failed');
      expect(proxy.requests).toEqual(['CONNECT hooks.example.test:443', 'CONNECT absent.example.test:443']);
    } finally {
      delete platform.settings.proxies.https;
      front.close();
      await proxy.stop();
    }
  },
);

it('accepts a name that does not resolve yet', async () => {
  const made = await webhooks.create(ACCOUNT, { url: 'https://hooks.example.com/in' });
  expect((await webhooks.test(ACCOUNT, made.id)).error).toBe('unresolved');
});
