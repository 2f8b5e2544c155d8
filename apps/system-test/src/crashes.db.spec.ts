import { ApiKeys } from '@trisage/intel/access';
import { catalogServices } from '@trisage/server/catalog';
import { Platform, Settings } from '@trisage/server/platform';
import {
  daysAgo,
  eventually,
  kevCatalog,
  kevEntry,
  nessusReport,
  nvdCve,
  nvdPage,
  Program,
  testDatabase,
} from '@trisage/testing';
import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';

const program = new Program('test/system.js');
let database, platform, servers;

const serve = async (name) => (servers = await program.serve(database.env, ['serve', name]));
const read = async (path) => (await servers.local.get(path)).body;
const importReport = async (report) =>
  (await servers.local.upload('/api/scanner/import', 'scan', report)).body;
/** Opened after the server, so that it is the server that dies with the embedded database in hand. */
const opened = async () => (platform ??= await Platform.open(new Settings(database.env)));
const query = async (sql) => (await opened()).database.query(sql);
const count = async (table) => (await query(`SELECT count(*) FROM ${table}`))[0].count;

beforeEach(async () => {
  [database, platform] = [await testDatabase(), undefined];
  database.env.TRISAGE_WEBHOOK_ALLOW_HOSTS = '127.0.0.1';
});
afterEach(async () => {
  await servers.stop();
  await platform?.close();
  await database.drop();
});

it('shows nothing of an import that was killed half way, keeps what was decided, and takes it again', async () => {
  await serve('local-app');
  const items = Array.from({ length: 50 }, (_, index) => ({ plugin: index + 1 }));
  const hosts = Array.from({ length: 200 }, (_, index) => ({ fqdn: `host-${index}.test`, items }));
  const report = nessusReport(daysAgo(8), hosts);
  await importReport(nessusReport(daysAgo(9), [{ fqdn: 'host-0.test', items: [{ plugin: 99 }] }]));
  await servers.local.post('/api/findings/1', {
    state: 'accepted',
    reason: 'Not reachable.',
    ticket: 'SEC-1',
  });
  const before = await read('/api/findings?state=all');

  expect(before.findings).toMatchObject([{ state: 'accepted', ticket: 'SEC-1' }]);

  let outcome;
  const upload = importReport(report).then(
    () => (outcome = 'stored'),
    () => (outcome = 'cut off'),
  );
  while (!outcome && (await count('finding_row')) < 500);
  await servers.stop('SIGKILL');
  await serve('local-app');
  await upload;

  expect(outcome).toBe('cut off');
  expect(await read('/api/findings?state=all')).toEqual(before);
  expect(await importReport(report)).toMatchObject({ new: 10_000, fixed: 1 });
  expect(await count('finding_row')).toBe(10_001);
});

describe("intel-api's webhooks", () => {
  const [OLD, ENTERING] = ['CVE-2026-1001', 'CVE-2026-73570'];
  const [FIRST_DAY, SECOND_DAY] = ['2026-08-20', '2026-08-21'];
  const listeners = [];
  afterAll(() => listeners.forEach((listener) => listener.close().closeAllConnections()));

  /** It keeps its port while it is down, so that nothing else can come to listen there. */
  async function openReceiver(state) {
    const receiver = { state, received: [] };
    const listener = createServer(async (request, response) => {
      if (receiver.state === 'down') return response.destroy();
      receiver.received.push({
        headers: request.headers,
        raw: Buffer.concat(await request.toArray()).toString(),
      });
      if (receiver.state === 'up') response.end();
    });
    await once(listener.listen(0, '127.0.0.1'), 'listening');
    listeners.push(listener);
    return Object.assign(receiver, { url: `http://127.0.0.1:${listener.address().port}/` });
  }

  function signedBody({ headers, raw }) {
    const [, t, v1] = /^t=(\d+),v1=(\w+)$/.exec(headers['x-intel-signature']);
    expect(v1).toBe(createHmac('sha256', 'own-secret').update(`${t}.${raw}`).digest('hex'));
    return JSON.parse(raw);
  }

  async function sync(day, ...ids) {
    const from = await mkdtemp(join(database.dataDir, 'feeds-'));
    await writeFile(
      join(from, 'nvd.json'),
      JSON.stringify(nvdPage([OLD, ENTERING].map((id) => nvdCve({ id })))),
    );
    await writeFile(
      join(from, 'kev.json'),
      JSON.stringify(
        kevCatalog(
          ids.map((id) => kevEntry({ id, dateAdded: day })),
          day,
        ),
      ),
    );
    expect(
      (await catalogServices(await opened()).sync.run({ job: 'files', from, asOf: day })).errors,
    ).toEqual([]);
  }

  it('announce a CVE that enters ACT once, and a kill -9 loses neither a retry nor a send in progress', async () => {
    await serve('intel-api');
    await sync(FIRST_DAY, OLD);
    const key = await new ApiKeys(platform.database, platform.clock).issue({
      email: 'ann@example.com',
      tier: 'scale',
    });
    const bearer = { authorization: `Bearer ${key}` };
    const get = async (path) => (await servers.intel.get(`/v1/${path}`, bearer)).body;
    await eventually(async () => expect((await get('board')).board_date).toBe(FIRST_DAY));
    const [up, down, stuck] = await Promise.all(['up', 'down', 'stuck'].map(openReceiver));
    for (const { url } of [up, down, stuck])
      await servers.intel.post('/v1/webhooks', { url, secret: 'own-secret' }, bearer);
    const outcomes = async () =>
      (await get('webhooks')).webhooks.map(({ last_delivery }) => last_delivery?.delivered);

    await sync(SECOND_DAY, OLD, ENTERING);
    await eventually(async () => {
      expect((await outcomes()).slice(0, 2)).toEqual([true, false]);
      expect(stuck.received).toHaveLength(1);
    });
    await servers.stop('SIGKILL');

    await eventually(() => query('SELECT'));
    const waiting = await query(
      `UPDATE intel_delivery SET due_at = due_at - interval '1 minute' RETURNING id`,
    );
    expect(waiting).toHaveLength(2);
    down.state = stuck.state = 'up';
    await serve('intel-api');
    await eventually(async () => expect(await outcomes()).toEqual([true, true, true]));

    const event = { event: 'act.entered', cves: [ENTERING], board_date: SECOND_DAY };
    expect([up, down, stuck].map(({ received }) => received.map(signedBody))).toEqual([
      [event],
      [event],
      [event, event],
    ]);
    const ids = [...down.received, ...stuck.received].map(({ headers }) => headers['x-intel-delivery']);
    expect(new Set(ids)).toEqual(new Set(waiting.map(({ id }) => id)));
    expect((await get(`cve/${ENTERING}/history?days=365`)).history).toMatchObject([
      { day: FIRST_DAY, is_kev: 0 },
      { day: SECOND_DAY, is_kev: 1, tris_band: 'ACT' },
    ]);
  });
});
