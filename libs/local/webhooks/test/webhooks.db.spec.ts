import { AssetsModule } from '@trisage/local/assets';
import { CvesModule } from '@trisage/local/cves';
import { ImportsModule } from '@trisage/local/imports';
import { localServer } from '@trisage/local/server';
import { WebhooksModule } from '@trisage/local/webhooks';
import { Clock } from '@trisage/server/platform';
import { eventually, kevCatalog, kevEntry, nessusReport, nvdCve, nvdPage, Receiver } from '@trisage/testing';
import { TestServer } from '@trisage/testing-server';
import { createHmac } from 'node:crypto';

let now = Date.parse('2026-03-02T08:00:00Z');
const clock = Object.assign(new Clock(), { now: () => new Date(now) });
const pass = (minutes) => void (now += minutes * 60_000);
const app = TestServer.use(localServer([WebhooksModule, CvesModule, ImportsModule, AssetsModule]), { clock });
const { api } = app;
let receiver;

beforeEach(async () => (receiver = await Receiver.start()));
afterEach(() => receiver.stop());

const make = async (path, fields) =>
  (await api.post('/api/webhooks', { url: receiver.url(path), ...fields })).body;
const logOf = async ({ id }) => (await api.get(`/api/webhooks/${id}/deliveries`)).body.deliveries;
const arrived = (path, count) =>
  eventually(() => (expect(receiver.at(path)).toHaveLength(count), receiver.at(path)));
/** Until every subscription that is not keeping quiet has reached the end of its log. */
const announced = () =>
  eventually(async () => {
    const behind = await app.platform.database.query(
      `SELECT FROM webhook_subscription, catalog, ledger WHERE coalesce(quiet_until <= $1, true) AND position IS DISTINCT FROM
         CASE event WHEN 'cve.new_critical' THEN last_position WHEN 'finding.entered_act' THEN (last_ids ->> 'finding_change')::integer ELSE position END`,
      [clock.now()],
    );
    expect(behind).toEqual([]);
  });
const sync = (document) => app.sync({ 'feed.json': document });
const scan = (...hosts) =>
  api.upload('/api/scanner/import', 'scan', nessusReport(clock.now().toISOString(), hosts));

it.each([
  [{}, 'url'],
  [{ url: 'http://hooks.example.com/x' }, 'url'],
  [{ url: 'http://localhost/x', type: 'pager' }, 'type'],
  [{ url: 'http://localhost/x', events: ['cve.old'] }, 'events'],
  [{ url: 'http://localhost/rest/api/3/issue', type: 'jira' }, 'project'],
  [{ url: 'http://localhost/acme/site', type: 'github' }, 'url'],
  [{ url: 'http://localhost/x', fields: ['a'] }, 'fields'],
  [{ url: 'http://localhost/x', token: 'two\nlines' }, 'token'],
])('refuses %j, naming %s', async (body, field) => {
  expect(await api.post('/api/webhooks', body)).toMatchObject({ status: 400, body: { field } });
});

it(
  'signs a generic test, and never shows the URL or the secret again',
  app.isolated(async () => {
    const hook = await make('/private-path?key=hidden', { events: [] });
    const { url } = (await api.post(`/api/webhooks/${hook.id}`, { name: 'Renamed', url: hook.url })).body;
    expect((await api.post(`/api/webhooks/${hook.id}/test`)).body).toMatchObject({
      success: true,
      statusCode: 200,
    });
    const [{ headers, body, json }] = receiver.at('/private-path');
    const [, time, signature] = /^t=(\d+),v1=(\w+)$/.exec(headers['x-intel-signature']);
    expect(signature).toBe(createHmac('sha256', hook.secret).update(`${time}.${body}`).digest('hex'));
    expect(json).toEqual({ event: 'test', timestamp: clock.now().toISOString(), data: { test: true } });

    const readBack = JSON.stringify([
      (await api.get('/api/webhooks')).body,
      (await api.get('/api/audit')).body,
    ]);
    for (const secret of ['private-path', 'hidden', hook.secret]) expect(readBack).not.toContain(secret);
    expect(url).toBe(receiver.url('/***'));
    await api.delete(`/api/webhooks/${hook.id}`);
    expect((await api.post(`/api/webhooks/${hook.id}/test`)).status).toBe(404);
  }),
);

it(
  'refuses an edited mask, and shows a secret once when a webhook starts to sign',
  app.isolated(async () => {
    const hook = await make('/turned', { type: 'slack', events: [] });
    const change = (body) => api.post(`/api/webhooks/${hook.id}`, body);
    const url = hook.url.replace('127.0.0.1', 'localhost').replace(/:\d+/, ':1');
    expect(await change({ url })).toMatchObject({ status: 400, body: { field: 'url' } });
    const { secret } = (await change({ type: 'generic' })).body;
    expect((await change({ type: 'generic' })).body.secret).toBeUndefined();
    await api.post(`/api/webhooks/${hook.id}/test`);
    const [{ headers, body }] = receiver.at('/turned');
    const [, time, signature] = /^t=(\d+),v1=(\w+)$/.exec(headers['x-intel-signature']);
    expect(signature).toBe(createHmac('sha256', secret).update(`${time}.${body}`).digest('hex'));
  }),
);

it(
  'tells once of a critical CVE entered by hand, even before any sync',
  app.isolated(async () => {
    const enter = (number, fields) => api.post('/api/cves/ingest', { id: `CVE-2030-${number}`, ...fields });
    await enter('0001', { cvssScore: 9.8 });
    const hook = await make('/entered', { events: ['cve.new_critical'] });
    await enter('0002', { cvssScore: 8.9 });
    await enter('0003', { severity: 'critical' });
    await arrived('/entered', 1);
    await enter('0003', { severity: 'critical', title: 'Renamed' });
    await enter('0002', { cvssScore: 9 });
    const told = (await arrived('/entered', 2)).map(({ json }) => json.data.cves.map(({ id }) => id));
    expect(told).toEqual([['CVE-2030-0003'], ['CVE-2030-0002']]);

    await api.post(`/api/webhooks/${hook.id}`, { url: receiver.url('/elsewhere') });
    expect((await api.get('/api/audit')).body.entries[0].after.secretsChanged).toEqual(['url']);
  }),
);

it(
  'tells of new critical CVEs once and in one message, but not of a first sync',
  app.isolated(async () => {
    const hooks = [
      await make('/slack', { type: 'slack', events: ['cve.new_critical'] }),
      await make('/cves', { events: ['cve.new_critical'] }),
    ];
    await sync(nvdPage([nvdCve({ id: 'CVE-2026-0001' })]));
    await announced();
    const many = Array.from({ length: 30 }, (_, n) =>
      nvdCve({ id: `CVE-2026-${1000 + n}`, description: '<!channel> overflows.' }),
    );
    await sync(nvdPage([...many, nvdCve({ id: 'CVE-2026-0002', score: null })]));
    const [{ json }] = await arrived('/slack', 1);
    expect(json.text).toMatch(/^30 new critical CVEs\n• CVE-2026-1000 .*&lt;!channel&gt;[^]*…and 20 more/);

    await sync(
      nvdPage(
        ['0001', '0002', '1000'].map((number) =>
          nvdCve({ id: `CVE-2026-${number}`, lastModified: '2099-01-01', description: 'Rated now.' }),
        ),
      ),
    );
    expect((await arrived('/cves', 2)).map((one) => one.json.data.count)).toEqual([30, 1]);
    expect(await logOf(hooks[0])).toHaveLength(1);
    pass(1);
    expect((await arrived('/slack', 2))[1].json.text).toMatch(/^1 new critical CVE\n• CVE-2026-0002 /);
  }),
);

it(
  'makes one ticket for each fix and owner, and tells an owner of their own findings only',
  app.isolated(async () => {
    await sync(nvdPage([nvdCve({ id: 'CVE-2026-0001' })]));
    await sync(kevCatalog([kevEntry({ id: 'CVE-2026-0001' })], clock.today()));
    await api.upload('/api/assets/import', 'inventory', 'host,owner\na.test,Web\nb.test,Web\nc.test,Data\n');
    const events = ['finding.entered_act'];
    const path = '/rest/api/3/issue';
    const jira = await make(path, {
      type: 'jira',
      project: 'SEC',
      username: 'bot@example.com',
      token: 'pw',
      events,
    });
    await make('/discord', { type: 'discord', owner: 'data', events });
    receiver.replies[path] = [1, 2].map((id) => ({ status: 201, body: `{"id":"${id}","key":"SEC-${id}"}` }));

    const items = [
      { plugin: 1, cves: ['CVE-2026-0001'], solution: 'Upgrade to Gate 2.0 or later.' },
      { plugin: 2, severity: 1 },
    ];
    await scan(...['a.test', 'b.test', 'c.test'].map((fqdn) => ({ fqdn, items })));
    const tickets = await arrived(path, 2);
    expect(tickets.map(({ json }) => json.fields.summary)).toEqual([
      'ACT, 2 assets of Web: Upgrade Gate to 2.0',
      'ACT, 1 asset of Data: Upgrade Gate to 2.0',
    ]);
    expect(tickets[0].headers.authorization).toBe(`Basic ${btoa('bot@example.com:pw')}`);
    expect(await arrived('/discord', 1)).toMatchObject([
      {
        path: '/discord?wait=true',
        json: { content: expect.stringMatching(/^1 finding entered ACT\n.*c\.test[^\n]*$/) },
      },
    ]);

    await eventually(async () =>
      expect((await logOf(jira)).map(({ reference }) => reference)).toEqual(['SEC-2', 'SEC-1']),
    );
  }),
);

it(
  'retries under one delivery id, also after a restart, and turns off a URL that is gone',
  app.isolated(async () => {
    const events = ['triage.state_change'];
    const [generic, slack] = [
      await make('/flaky', { events }),
      await make('/gone', { type: 'slack', events }),
    ];
    Object.assign(receiver.replies, { '/flaky': [{ status: 503 }], '/gone': [{ status: 410 }] });
    const item = (await api.post('/api/triage', { cveId: 'CVE-2026-0001' })).body;
    await api.post(`/api/triage/${item.id}`, { state: 'In Progress' });
    await eventually(async () =>
      expect([...(await logOf(generic)), ...(await logOf(slack))]).toMatchObject([
        { status: 'pending', attempts: 1 },
        { status: 'failed' },
      ]),
    );
    expect((await api.get('/api/webhooks')).body.webhooks.at(-1)).toMatchObject({ enabled: false });

    await app.restart(async () => pass(1));
    const [first, second] = await arrived('/flaky', 2);
    expect(second.headers['x-intel-delivery']).toBe(first.headers['x-intel-delivery']);
    expect(second.json.data).toMatchObject({
      id: item.id,
      cveId: 'CVE-2026-0001',
      previousState: 'pending',
      state: 'in_progress',
    });

    await api.post(`/api/webhooks/${slack.id}`, { enabled: true });
    expect((await api.post(`/api/webhooks/deliveries/${(await logOf(slack))[0].id}/retry`)).body.status).toBe(
      'pending',
    );
    expect((await api.get('/api/audit?action=webhook.retry')).body.total).toBe(1);
    await arrived('/gone', 2);
  }),
);
