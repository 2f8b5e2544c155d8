import { AssetsModule } from '@trisage/local/assets';
import { FindingsModule } from '@trisage/local/findings';
import { ImportsModule } from '@trisage/local/imports';
import { localServer } from '@trisage/local/server';
import { WebhooksModule } from '@trisage/local/webhooks';
import { LEASE_MS } from '@trisage/server/delivery';
import { eventually, kevCatalog, kevEntry, nessusReport, nvdCve, nvdPage, Receiver } from '@trisage/testing';
import { TestServer } from '@trisage/testing-server';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { GitHub } from './fixtures/github';
import { JiraCloud, JiraDataCenter } from './fixtures/jira';
import { ServiceNow } from './fixtures/servicenow';
import { FAULTS, TestClock } from './fixtures/stand-in';

const DAY = 24 * 60;
const CVES = ['CVE-2026-0001', 'CVE-2026-0002'];
const GATE = { plugin: 1, cves: [CVES[0]], solution: 'Upgrade to Gate 2.0 or later.' };
const VAULT = { plugin: 2, port: 8200, cves: [CVES[1]], solution: 'Upgrade to Vault 3.1 or later.' };
const MINOR = { plugin: 3, port: 22, severity: 1 };

const clock = new TestClock();
const settings = { TRISAGE_CONSOLE_URL: 'https://trisage.test/' };
const app = TestServer.use(localServer([WebhooksModule, ImportsModule, AssetsModule, FindingsModule]), {
  clock,
  settings,
});
const sql = (text, values) => app.platform.database.query(text, values);
let tracker;

const own = (lines) => app.api.upload('/api/assets/import', 'inventory', `host,owner\n${lines.join('\n')}\n`);
const scan = (hosts) => {
  clock.pass(1);
  const listed = Object.entries(hosts).map(([name, items]) => ({
    fqdn: `${name}.test`,
    items: [...items, MINOR],
  }));
  return app.import(nessusReport(clock.timestamp(), listed), { confirm: '1' });
};
const idsOf = async (query) =>
  (await app.get(`/api/findings?band=ACT&${query}`)).findings.map(({ id }) => id);
const listed = async (query = '') => (await app.get(`/api/tickets?${query}`)).tickets;
const ask = async ({ id }, query) =>
  app.post('/api/tickets', { webhookId: id, findingIds: await idsOf(query) });
const titles = (issues) => issues.map(({ title }) => title.replace('Trisage: ', '')).sort();

async function connect(Kind, fields) {
  tracker = await new Kind(clock).start();
  return app.post('/api/webhooks', { ...tracker.webhook(), events: [], ...fields });
}

/** Until nothing is due or being sent. Listing the tickets starts whatever is. */
async function idle() {
  const busy = `SELECT FROM webhook_ticket, ledger WHERE due_at <= $1 OR (subject IS NOT NULL AND webhook_ticket.generation <> ledger.generation)
    UNION ALL SELECT FROM ticket_rule, ledger WHERE ticket_rule.generation <> ledger.generation`;
  do await listed('state=missing');
  while ((await sql(busy, [clock.timestamp(LEASE_MS)])).length > 0);
}

/** Moves the clock from each retry to the next, until no ticket fails. */
async function settle() {
  for (let round = 0; round < 100; round++) {
    await idle();
    const [{ next }] = await sql('SELECT min(due_at) AS next FROM webhook_ticket WHERE error IS NOT NULL');
    if (!next) return;
    clock.time = Date.parse(next);
  }
  expect(await listed()).toBe('free of errors');
}

beforeAll(async () => {
  await app.sync({
    'nvd.json': nvdPage(CVES.map((id) => nvdCve({ id }))),
    'kev.json': kevCatalog(
      CVES.map((id) => kevEntry({ id })),
      clock.today(),
    ),
  });
  await own(['a.test,Web', 'b.test,Web', 'c.test,Data', 'd.test,Web', 'e.test,Data']);
  await scan({ a: [GATE, VAULT], b: [GATE], c: [GATE, VAULT] });
});

describe('tickets', () => {
  app.resetAfter('each');
  afterEach(() => tracker.stop());

  it.each([
    ['Jira Cloud', JiraCloud],
    ['Jira Data Center', JiraDataCenter],
    ['GitHub', GitHub],
    ['ServiceNow', ServiceNow],
  ])('end a week in %s as one for each fix and team, though each call fails in each way', async (_, Kind) => {
    const hook = await connect(Kind);
    const { issues, faults } = tracker;
    for (const call of tracker.callNames) faults[call] = [...FAULTS];
    const nextDay = async (hosts) => (clock.pass(DAY), await scan(hosts), settle());
    const issueOf = (words) => issues.find(({ title }) => title.includes(words));

    await ask(hook, 'owner=Data');
    await app.post('/api/tickets/rules', { webhookId: hook.id, band: 'ATTEND' });
    await settle();
    expect(titles(issues)).toEqual([
      'ACT, 1 asset of Data: Upgrade Gate to 2.0',
      'ACT, 1 asset of Data: Upgrade Vault to 3.1',
      'ACT, 1 asset of Web: Upgrade Vault to 3.1',
      'ACT, 2 assets of Web: Upgrade Gate to 2.0',
    ]);
    const gate = issueOf('Web: Upgrade Gate');
    const [onB, minor] = await app.findings('b.test');
    expect([onB.ticket, minor.ticket]).toEqual([gate.key, null]);
    for (const words of [
      'Why: ',
      'Priority: ACT',
      `Due: ${onB.dueAt.slice(0, 10)}`,
      'a.test, b.test',
      'https://trisage.test/findings?finding=',
    ])
      expect(gate.text).toContain(words);

    await nextDay({ d: [GATE, VAULT], e: [GATE, VAULT] });
    expect(gate.title).toContain('3 assets');
    expect((await app.findings('d.test')).map(({ ticket }) => ticket)).toContain(gate.key);

    gate.isClosed = true;
    await nextDay({ a: [GATE, VAULT] });
    expect(await listed('state=closed_still_detected')).toMatchObject([{ key: gate.key, openFindings: 3 }]);
    expect([gate.isClosed, (await app.findings('b.test'))[0].state]).toEqual([true, 'open']);
    gate.isClosed = false;

    await nextDay({ a: [], b: [], c: [], d: [], e: [] });
    expect(issues).toMatchObject(
      Array(4).fill({ isClosed: true, isDone: true, text: expect.stringContaining('Fixed: a scan') }),
    );

    await nextDay({ a: [GATE, VAULT], c: [GATE, VAULT] });
    expect(issues).toMatchObject(
      Array(4).fill({ isClosed: false, text: expect.not.stringContaining('Fixed: a scan') }),
    );

    const [accepted] = await idsOf(`asset=c.test&cve=${CVES[1]}`);
    await app.post(`/api/findings/${accepted}`, { state: 'accepted', reason: 'It is isolated.' });
    await nextDay({ a: [VAULT] });

    await app.restart(async () => clock.pass(DAY));
    await settle();
    const states = new Map((await listed()).map(({ key, state }) => [key, state]));
    const outcomes = ['Web: Upgrade Gate', 'Web: Upgrade Vault', 'Data: Upgrade Gate', 'Data: Upgrade Vault']
      .map(issueOf)
      .map(({ key, isClosed, isDone }) => [states.get(key), isClosed && (isDone ? 'done' : 'not done')]);
    expect(outcomes).toEqual([
      ['closed', 'done'],
      ['open', false],
      ['open', false],
      ['closed', 'not done'],
    ]);
    expect([issues.length, states.size]).toEqual([4, 4]);
    expect(Object.entries(faults).filter(([, left]) => left.length > 0)).toEqual([]);
  });

  it('are made once by two replicas, and found again after a crash before the key was stored', async () => {
    const hook = await connect(JiraCloud);
    let atCrash;
    tracker.onCall = async () =>
      void (atCrash ??= await sql('SELECT to_json(t)::text AS row FROM webhook_ticket t'));
    const replica = await app.replica();
    const body = { webhookId: hook.id, findingIds: await idsOf('asset=b.test') };
    const answers = await Promise.all(
      [app, replica, app].map((one) => one.post('/api/tickets', body)),
    ).finally(() => replica.close());
    expect(answers.map(({ created }) => created).sort()).toEqual([0, 0, 1]);
    await idle();

    await app.restart(async () => {
      await sql('DELETE FROM webhook_ticket');
      await sql(
        'INSERT INTO webhook_ticket SELECT * FROM json_populate_record(NULL::webhook_ticket, $1::text::json)',
        [atCrash[0].row],
      );
      clock.pass(1);
    });
    await settle();
    expect(await listed()).toMatchObject([
      { key: 'SEC-1', url: `${tracker.origin}/browse/SEC-1`, findingIds: body.findingIds },
    ]);
    expect(tracker.issues).toMatchObject([
      { fields: { priority: { name: 'Highest' }, duedate: expect.stringMatching(/^2026-/) } },
    ]);
    expect(tracker.calls).toContain('find');
  });

  it('name a required field, and are made once it is given', async () => {
    const hook = await connect(JiraCloud, { fields: null });
    await ask(hook, 'asset=b.test');
    await idle();
    expect(await listed()).toMatchObject([
      { state: 'pending', key: null, error: expect.stringContaining('Component/s is required') },
    ]);
    const [failed] = (await app.get(`/api/webhooks/${hook.id}/deliveries`)).deliveries;
    await app.post(`/api/webhooks/deliveries/${failed.id}/retry`);
    await idle();
    await app.post(`/api/webhooks/${hook.id}`, { fields: tracker.webhook().fields });
    await idle();
    expect(await app.get(`/api/webhooks/${hook.id}/deliveries`)).toMatchObject({
      deliveries: [{ event: 'ticket', status: 'delivered', reference: 'SEC-1', attempts: 3 }],
    });
    tracker.faults.create = ['sign-in page'];
    expect(await app.post(`/api/webhooks/${hook.id}/test`)).toMatchObject({ success: false });
    expect(await app.post(`/api/webhooks/${hook.id}/test`)).toMatchObject({
      success: true,
      reference: 'SEC-2',
    });
  });

  it('follow a rule as its preview says, and within its cap', async () => {
    const hook = await connect(GitHub);
    const rule = { webhookId: hook.id, team: 'web', band: 'MONITOR', cap: 2 };
    const preview = await app.post('/api/tickets/rules/preview', rule);
    expect([preview.total, preview.heldBack, await listed()]).toEqual([2, 1, []]);
    const { id } = await app.post('/api/tickets/rules', rule);
    await idle();
    expect(titles(tracker.issues)).toEqual(titles(preview.tickets));
    expect(titles(tracker.issues).join()).not.toContain('Check 3');

    await scan({ a: [GATE] });
    await idle();
    expect(tracker.issues.map(({ isClosed }) => isClosed).sort()).toEqual([false, false, true]);
    expect(await app.post('/api/tickets/rules', { ...rule, cap: 5 })).toMatchObject({ id, cap: 5 });
    await app.api.delete(`/api/tickets/rules/${id}`);
    expect(await app.get('/api/tickets/rules')).toMatchObject({ total: 0 });
  });

  it("pass to an asset's new team, and keep a key that a person typed", async () => {
    const hook = await connect(GitHub);
    const [onA, onB] = [await idsOf(`asset=a.test&cve=${CVES[0]}`), await idsOf('asset=b.test')];
    await app.post(`/api/findings/${onA[0]}`, { ticket: 'OPS-9' });
    await ask(hook, `owner=Web&cve=${CVES[0]}`);
    await idle();
    await own(['b.test,Data']);
    await idle();
    expect(await listed()).toMatchObject([
      { team: 'Data', findingIds: onB },
      { team: 'Web', findingIds: onA },
    ]);
    expect(tracker.issues[0].text).not.toContain('b.test');
    const keyOf = async ([id]) => (await app.get(`/api/findings/${id}`)).ticket;
    expect([await keyOf(onA), await keyOf(onB)]).toEqual(['OPS-9', 'acme/site#2']);

    tracker.issues[1].isDeleted = true;
    const [{ id }] = await listed();
    await app.post(`/api/tickets/${id}/refresh`);
    await idle();
    expect(await listed('state=missing&team=data')).toMatchObject([{ id }]);
    await app.api.delete(`/api/tickets/${id}`);
    expect(await keyOf(onB)).toBeNull();
    expect(await ask(hook, 'asset=b.test')).toMatchObject({ created: 1 });
  });

  it("believe no change or search that ServiceNow ignored, and touch nobody else's ticket", async () => {
    const hook = await connect(ServiceNow);
    await ask(hook, 'asset=b.test');
    await idle();
    Object.assign(tracker, { ignoresQueries: true, ignoresStates: true }).faults.create = ['unavailable'];
    await ask(hook, `asset=c.test&cve=${CVES[0]}`);
    await scan({ b: [] });
    await idle();
    clock.pass(60);
    await idle();
    expect(await listed()).toMatchObject([
      { state: 'pending', error: expect.stringContaining('matches the search') },
      { state: 'open', error: expect.stringContaining('still open') },
    ]);

    Object.assign(tracker, { ignoresStates: false });
    Object.assign(tracker.issues[0], { text: 'Another table has the same id.', fields: {} });
    await app.post(`/api/webhooks/${hook.id}`, { url: `${tracker.origin}/api/now/v2/table/incident` });
    await idle();
    expect([(await listed())[1].state, tracker.issues]).toMatchObject(['missing', [{ isClosed: false }]]);
  });

  it('are not made again for those that the release stored, nor for triage unless asked', async () => {
    const hook = await connect(JiraCloud, { events: undefined });
    expect(hook.events).not.toContain('triage.state_change');
    const findingIds = await idsOf(`owner=Web&cve=${CVES[0]}`);
    await sql('INSERT INTO webhook_ticket (webhook_id, subject, finding_ids) VALUES ($1, md5($2), $3)', [
      hook.id,
      'fix',
      findingIds,
    ]);
    await app.post(`/api/webhooks/${hook.id}`, { events: ['triage.state_change'] });
    await scan({ d: [GATE] });
    await app.post('/api/tickets/rules', { webhookId: hook.id, team: 'Web', band: 'ACT' });
    await idle();
    expect(titles(tracker.issues)).toEqual(['ACT, 1 asset of Web: Upgrade Vault to 3.1']);
    expect(await listed('state=untracked')).toMatchObject([{ team: 'Web', openFindings: 3 }]);

    tracker.faults.create = ['gateway time-out'];
    const item = await app.post('/api/triage', { cveId: CVES[0] });
    await app.post(`/api/triage/${item.id}`, { state: 'In Progress' });
    await eventually(() => expect(tracker.issues).toHaveLength(2));
    await settle();
    expect(tracker.issues.slice(1)).toMatchObject([{ title: `Triage: ${CVES[0]} is now in_progress` }]);
  });

  it("show a team's caller its own, and nothing of the others", async () => {
    const shared = await connect(GitHub, { name: 'Shared' });
    const ofData = await app.post('/api/webhooks', {
      ...tracker.webhook(),
      events: [],
      name: 'Data board',
      owner: 'Data',
    });
    const [theirs] = (await ask(ofData, 'owner=Data')).tickets;
    const [web, data] = [await idsOf('asset=b.test'), await idsOf('owner=Data')];
    expect((await app.api.post('/api/tickets', { webhookId: ofData.id, findingIds: web })).status).toBe(400);
    const { token } = await app.post('/api/tokens', { name: 'web', role: 'triage', teams: ['web'] });
    await app.post('/api/config/deployment', { mode: 'production', accessToken: 'a-token-of-some-length' });
    const headers = { authorization: `Bearer ${token}` };
    const get = async (path) => (await app.api.get(path, headers)).body;
    const post = (path, body) => app.api.post(path, body, headers);

    expect(await get('/api/tickets/trackers')).toEqual({
      total: 1,
      trackers: [{ id: shared.id, name: 'Shared', type: 'github', owner: null }],
    });
    const refused = [
      await post('/api/tickets', { webhookId: ofData.id, findingIds: web }),
      await post('/api/tickets', { webhookId: shared.id, findingIds: [...web, ...data] }),
      await post(`/api/tickets/${theirs.id}/refresh`),
      await app.api.send(`/api/tickets/${theirs.id}`, { method: 'DELETE', headers }),
      await app.api.get('/api/tickets/rules', headers),
      await app.api.get('/api/digests', headers),
    ];
    expect(refused.map(({ status }) => status)).toEqual([404, 404, 404, 404, 403, 403]);
    expect((await post('/api/tickets', { webhookId: shared.id, findingIds: web })).body).toMatchObject({
      created: 1,
    });
    expect(await get('/api/tickets')).toMatchObject({
      total: 1,
      tickets: [{ team: 'Web', findingIds: web }],
    });
    for (const query of ['team=Data', `findingId=${data[0]}`, `webhookId=${ofData.id}`])
      expect(await get(`/api/tickets?${query}`)).toEqual({ total: 0, tickets: [] });
  });
});

describe('a weekly digest', () => {
  const mails = [];
  let refusesMail = true;
  const smtp = createServer((socket) => {
    let text;
    socket.on('error', () => socket.destroy()).write(refusesMail ? '554 not now\r\n' : '220 ready\r\n');
    createInterface({ input: socket, crlfDelay: Infinity })
      .on('error', () => socket.destroy())
      .on('line', (line) => {
        if (text !== undefined && line !== '.') return void (text += `${line}\n`);
        if (text !== undefined) mails.push(text.replaceAll('=\n', ''));
        text = line === 'DATA' ? '' : undefined;
        socket.write(line === 'DATA' ? '354 go on\r\n' : '250 ok\r\n');
      });
  });
  app.resetAfter('all');

  it.each([
    [{ team: 'Wbe', emails: ['web@example.com'] }, 'team'],
    [{ team: 'Web' }, 'emails'],
    [{ team: 'Web', emails: ['web@example.com'] }, 'emails'],
    [{ team: 'Web', emails: ['a@example.com\nBcc: b@example.com'] }, 'emails'],
    [{ team: 'Web', webhookId: 1, hour: 24 }, 'hour'],
  ])('refuses %j, naming %s', async (body, field) => {
    expect(await app.api.post('/api/digests', body)).toMatchObject({ status: 400, body: { field } });
  });

  it("tells a team's own week once, in chat and by mail, and tries a failed mail again", async () => {
    const receiver = await Receiver.start();
    await once(smtp.listen(0, '127.0.0.1'), 'listening');
    // Its port is known only now.
    const { settings: live } = app.platform;
    Object.assign(live, { smtpUrl: `smtp://127.0.0.1:${smtp.address().port}` });
    try {
      const chat = await app.post('/api/webhooks', { type: 'slack', url: receiver.url('/web'), events: [] });
      clock.pass(30 * DAY);
      await scan({ b: [], d: [VAULT], e: [GATE] });
      const { id, nextAt } = await app.post('/api/digests', {
        team: 'web',
        webhookId: chat.id,
        weekday: 'friday',
        hour: 9,
      });
      await app.post('/api/digests', {
        team: 'Web',
        emails: ['web@example.com'],
        weekday: 'friday',
        hour: 9,
      });
      expect(new Date(nextAt).toUTCString()).toMatch(/^Fri, .* 09:00:00/);
      clock.time = Date.parse(nextAt);
      const digests = async () => (await app.get('/api/digests')).digests;
      await eventually(async () =>
        expect(await digests()).toMatchObject([
          { sentAt: nextAt },
          { sentAt: null, error: expect.stringContaining('not now') },
        ]),
      );
      const countBefore = async (ms) =>
        (await app.get('/api/findings?team=Web')).findings.filter(
          ({ dueAt }) => dueAt && dueAt < clock.timestamp(ms),
        ).length;
      const [overdue, soon] = [await countBefore(0), await countBefore(7 * DAY * 60_000)];
      const title = `The week of Web in Trisage: 2 new, ${soon - overdue} due, ${overdue} overdue, 1 fixed`;
      expect(overdue).toBeGreaterThan(0);
      expect((await app.get('/api/digests/preview?team=Web')).subject).toBe(title);

      refusesMail = false;
      clock.pass(60);
      await eventually(async () => expect(await digests()).toMatchObject([{ error: null }, { error: null }]));
      const [{ json }] = await eventually(
        () => (expect(receiver.at('/web')).toHaveLength(1), receiver.at('/web')),
      );
      expect(json.text.split('\n')[0]).toBe(title);
      expect(mails).toEqual([
        expect.stringMatching(
          /To: web@example.com[^]*New since[^]*d\.test[^]*Fixed since .*: 1\n- .*b\.test/,
        ),
      ]);
      expect(json.text + mails[0]).not.toMatch(/\b[ce]\.test/);

      const { nextAt: following } = await app.post(`/api/digests/${id}/send`);
      expect(Date.parse(following) - Date.parse(nextAt)).toBe(7 * DAY * 60_000);
      expect((await app.get(`/api/webhooks/${chat.id}/deliveries`)).total).toBe(2);
      await app.post(`/api/webhooks/${chat.id}`, { owner: 'Data' });
      expect((await app.post(`/api/digests/${id}/send`)).error).toContain('only for Data');
      expect((await app.get(`/api/webhooks/${chat.id}/deliveries`)).total).toBe(2);
      await app.api.delete(`/api/digests/${id}`);
      expect(await digests()).toHaveLength(1);
    } finally {
      Object.assign(live, { smtpUrl: null });
      smtp.close();
      await receiver.stop();
    }
  });
});
