import { ConnectorsModule } from '@trisage/local/connectors';
import { FindingsModule } from '@trisage/local/findings';
import { localServer } from '@trisage/local/server';
import { eventually, privateCa, Program, TlsFront } from '@trisage/testing';
import { TestServer } from '@trisage/testing-server';
import { Defender, GitHub, Nessus, Qualys, Tenable } from './fixtures/services';
import { TestClock } from './fixtures/stand-in';

const KINDS = { Nessus, Tenable, Qualys, Defender, GitHub };
const ALL_OPEN = 'a1 open, a2 open, b1 open, b2 open';
const AFTER_RESCAN = 'a1 fixed, a2 open, b1 open, b2 open, b3 open';

const clock = new TestClock();
const app = TestServer.use(localServer([ConnectorsModule, FindingsModule]), { clock });
const sql = (text, values) => app.platform.database.query(text, values);
const started = [];
afterAll(() => Promise.all(started.map((service) => service.stop())));

/** A service with two flaws on each of its two hosts, and a connector to it. */
async function connect(Kind, fields) {
  const service = await new Kind(clock).start();
  started.push(service);
  service.scan(0, [1, 2]);
  service.scan(1, [1, 2]);
  const { id } = await app.post('/api/connectors', { ...service.connector(), schedule: 'manual', ...fields });
  const path = `/api/connectors/${id}`;
  async function states() {
    const { findings } = await app.get('/api/findings?state=all');
    const statesOf = (host) =>
      findings
        .filter(({ asset }) => asset.endsWith(host))
        .map(({ cveIds, state }) => `${host[0]}${cveIds[0].at(-1)} ${state}`);
    return service.hosts.flatMap(statesOf).sort().join(', ');
  }
  const rescan = () => [service.scan(0, [2]), service.scan(1, [1, 2, 3])];
  return {
    id,
    path,
    service,
    states,
    rescan,
    run: () => app.post(`${path}/run`),
    test: () => app.post(`${path}/test`),
  };
}

it.each(Object.keys(KINDS))(
  '%s: pages, throttling, broken parts, an expired credential and fixes',
  async (name) => {
    const { id, path, service, states, rescan, run, test } = await connect(KINDS[name]);
    expect(await test()).toEqual({ success: true, error: null });
    expect(await states()).toBe('');

    service.fault = 'throttle';
    expect(await run()).toMatchObject({ error: null, status: 'succeeded', counts: { new: 4, fixed: 0 } });
    expect(service).toMatchObject({ throttles: 1, earlyCalls: 0 });
    expect(await states()).toBe(ALL_OPEN);

    // As if the process had ended between the import's commit and the position's.
    await sql(`UPDATE connector SET position = '{}' WHERE id = $1`, [id]);
    expect(await run()).toMatchObject({ status: 'succeeded', importIds: [], counts: null });

    rescan();
    for (const fault of ['failure', 'cut', 'half', 'sign-in page']) {
      service.fault = fault;
      expect({ fault, ...(await run()) }).toMatchObject({
        fault,
        status: 'failed',
        importIds: [],
        error: expect.not.stringContaining('Trisage failed'),
      });
    }
    expect(await states()).toBe(ALL_OPEN);
    expect(await app.get(path)).toMatchObject({ failures: 4 });
    service.fault = null;
    expect(await run()).toMatchObject({ status: 'succeeded', counts: { new: 1, fixed: 1 } });
    expect(await states()).toBe(AFTER_RESCAN);
    // Those that ask for changes did so from a later time, which no failure moved.
    if (service.asked) {
      expect(new Set(service.asked.slice(2)).size).toBe(1);
      expect(service.asked[2]).toBeGreaterThan(service.asked[1]);
    }

    service.secret = 'second-secret';
    service.scan(0, [1, 2]);
    const error =
      'The service answered 401. The credentials are wrong or have expired. It said: *** has expired';
    expect(await test()).toEqual({ success: false, error });
    expect(await run()).toMatchObject({ status: 'failed', error });
    await app.post(path, service.connector());
    expect(await run()).toMatchObject({ status: 'succeeded', counts: { reopened: 1, fixed: 0 } });
    expect(await app.get(path)).toMatchObject({ failures: 0, lastRun: { startedBy: 'local user' } });

    const shown = await Promise.all(
      ['/api/connectors', `${path}/runs`, '/api/audit'].map((one) => app.get(one)),
    );
    const stored = (await sql('SELECT sealed FROM connector')).map(({ sealed }) => sealed.toString('latin1'));
    expect(JSON.stringify([shown, stored, app.log])).not.toMatch(/(first|second)-secret/);
  },
);

it.each(['Tenable', 'Qualys', 'GitHub'])(
  '%s closes nothing that the service merely leaves out',
  async (name) => {
    const { service, states, rescan, run } = await connect(KINDS[name]);
    await run();
    rescan();
    service.flaws = service.flaws.filter(({ host, number }) => host !== service.hosts[1] || number !== 1);
    const { warnings, ...second } = await run();
    expect(second).toMatchObject({ status: 'succeeded', counts: { fixed: 1 } });
    expect(warnings).toContainEqual(expect.stringMatching(/left out as fixed: 1$/));
    expect(await states()).toBe(AFTER_RESCAN);
  },
);

it('lets one replica run each connector, and finishes the pulls of one that is killed', async () => {
  const all = [];
  for (const Kind of Object.values(KINDS)) all.push(await connect(Kind));
  for (const { service, run, rescan } of all) {
    await run();
    rescan();
    service.fault = 'hang';
  }
  const replica = await new Program('test/connectors.js').serve(app.database.env, [], ['local-app']);
  try {
    for (const { path } of all) void replica.local.post(`${path}/run`).catch(() => undefined);
    await eventually(() => expect(all.filter(({ service }) => !service.isHanging)).toHaveLength(0));
    await app.get('/api/connectors');
    for (const { path, service, states } of all) {
      expect((await app.api.post(`${path}/run`)).status).toBe(409);
      expect(await states()).toBe(ALL_OPEN);
      service.fault = null;
    }
  } finally {
    await replica.stop('SIGKILL');
  }
  for (const { path, states } of all) {
    await eventually(async () => {
      await app.get('/api/connectors');
      expect((await app.get(`${path}/runs`)).runs).toMatchObject([
        { status: 'succeeded', startedBy: null, counts: { new: 1, fixed: 1 } },
        { status: 'failed', error: 'The server stopped during the pull.', importIds: [] },
        { status: 'succeeded' },
      ]);
    });
    expect(await states()).toBe(AFTER_RESCAN);
  }
});

it('runs on its schedule, once, and records in the audit log who did what', async () => {
  const { path, states, run } = await connect(GitHub, { name: 'Timed', schedule: '0 * * * *' });
  await app.get('/api/connectors');
  expect(await app.get(path)).toMatchObject({ lastRun: null });
  clock.pass(1);
  await app.get('/api/connectors');
  await eventually(async () => expect((await app.get(path)).lastRun.status).toBe('succeeded'));
  await app.get('/api/connectors');
  expect(await app.get(`${path}/runs`)).toMatchObject({ total: 1, runs: [{ startedBy: null }] });
  expect(await app.post(path, { schedule: 'Manual' })).toMatchObject({ nextRunAt: null });

  clock.pass(8 * 24);
  expect(await run()).toMatchObject({ counts: { new: 0, unchanged: 4 } });
  await app.api.delete(path);
  expect((await app.api.post(`${path}/run`)).status).toBe(404);
  expect(await states()).toBe(ALL_OPEN);
  expect(
    (await app.get('/api/audit?q=Timed')).entries.map(({ actor, action }) => `${actor}: ${action}`),
  ).toEqual([
    'local user: connector.delete',
    'connector Timed: import.create',
    'local user: connector.run',
    'local user: connector.update',
    'connector Timed: import.create',
    'local user: connector.create',
  ]);
});

it('imports no Nessus scan that was launched again during its export', async () => {
  const { service, run } = await connect(Nessus);
  service.relaunches = true;
  expect(await run()).toMatchObject({
    importIds: [],
    error: 'The scan "Scan 0" changed while it was being exported.',
  });
});

it("takes GitHub's 404 for a failure, until that kind of alert is left out", async () => {
  const { path, service, run } = await connect(GitHub);
  service.hasCodeScanning = false;
  expect(await run()).toMatchObject({
    importIds: [],
    error: expect.stringMatching(/^The code-scanning alerts.*404/),
  });
  await app.post(path, { alerts: 'dependabot' });
  expect(await run()).toMatchObject({ counts: { new: 4 } });
});

it('sends its credentials to no other host', async () => {
  const [{ path, service, run }, other] = [await connect(Defender), await connect(Defender)];
  service.nextOrigin = other.service.origin;
  expect(await run()).toMatchObject({ importIds: [], error: expect.stringContaining('on another host') });
  for (const field of ['url', 'loginUrl'])
    expect((await app.api.post(path, { [field]: other.service.origin })).body).toMatchObject({
      field: 'tenantId',
    });
});

it.each([
  ['redirect', 'The service answered 302. Redirects are not followed, so check the URL.'],
  ['echo', 'The service answered 400. It said: Basic ***'],
])('fails on a %s, and shows no credentials', async (fault, error) => {
  const { service, run } = await connect(Qualys);
  service.fault = fault;
  expect(await run()).toMatchObject({ importIds: [], error });
});

it.each(['first', 'a'])('masks all of a password, and no more, for the user %j', async (username) => {
  const { test } = await connect(Qualys, { username });
  expect((await test()).error).toMatch(/^The service answered 401\..* It said: \*{3} has expired$/);
});

it('trusts a private CA or a pinned certificate only when it is given one', async () => {
  const { path, service, test } = await connect(Nessus);
  const front = await TlsFront.start(service.origin);
  try {
    await app.post(path, { ...service.connector(), url: front.url });
    expect((await test()).error).toContain('certificate is not trusted');
    await app.post(path, { ca: privateCa().ca });
    expect((await test()).error).toBeNull();
    await app.post(path, { ca: null, pinnedCertificate: privateCa().ca });
    expect((await test()).error).toContain('certificate');
    await app.post(path, { pinnedCertificate: privateCa().server.cert });
    expect((await test()).error).toBeNull();
  } finally {
    front.close();
  }
});

it.each([
  ['type', { type: undefined }],
  ['secretKey', { secretKey: undefined }],
  ['token', { token: 'of another type' }],
  ['url', { url: 'http://nessus.example.test' }],
  ['url', { url: 'http://localhost/?key=1' }],
  ['url', { type: 'github', accessKey: undefined, secretKey: undefined, token: 'a token' }],
  ['schedule', { schedule: '61 * * * *' }],
  ['schedule', { schedule: '* * * * * *' }],
  ['ca', { ca: 'not a certificate' }],
])('blames %s in %j', async (field, fields) => {
  const sound = {
    type: 'nessus',
    url: 'http://127.0.0.1',
    accessKey: 'a',
    secretKey: 'b',
    schedule: 'manual',
  };
  expect(await app.api.post('/api/connectors', { ...sound, ...fields })).toMatchObject({
    status: 400,
    body: { field },
  });
});
