import { AdminModule } from '@trisage/local/admin';
import { AssetsModule } from '@trisage/local/assets';
import { CommentsModule } from '@trisage/local/comments';
import { FindingsModule } from '@trisage/local/findings';
import { ImportsModule } from '@trisage/local/imports';
import { ReportingModule } from '@trisage/local/reporting';
import { localServer } from '@trisage/local/server';
import { WebhooksModule } from '@trisage/local/webhooks';
import { daysAgo, eventually, Receiver, trivyReport, vexDocument } from '@trisage/testing';
import { TestServer } from '@trisage/testing-server';

const TOKEN = 'a-token-of-some-length';
const modules = [
  AdminModule,
  ImportsModule,
  AssetsModule,
  FindingsModule,
  CommentsModule,
  ReportingModule,
  WebhooksModule,
];
const app = TestServer.use(localServer(modules), { settings: { TRISAGE_ACCESS_TOKEN: TOKEN } });

function callerWith(headers) {
  const send = (path, body) => app.api.post(path, body, headers);
  return {
    send,
    get: async (path) => (await app.api.get(path, headers)).body,
    post: async (path, body) => (await send(path, body)).body,
    async upload(path, text) {
      const body = new FormData();
      body.set('file', new Blob([text]), 'upload.json');
      return (await app.api.send(path, { method: 'POST', headers, body })).body;
    },
  };
}
const owner = callerWith({ 'x-access-token': TOKEN });
const tokenOf = async (maker, body) =>
  callerWith({ 'x-access-token': (await maker.post('/api/tokens', body)).token });
async function userOf(name, grant) {
  const { invitationUrl } = await owner.post('/api/users', { name, email: `${name}@example.com`, ...grant });
  const { headers } = await app.api.post('/auth/invitation', {
    token: invitationUrl.split('#')[1],
    password: 'a long password',
  });
  return callerWith({ cookie: headers.get('set-cookie').split(';')[0] });
}

let web, data, teamless, analyst;
beforeAll(async () => {
  web = await tokenOf(owner, { name: 'Web token', role: 'triage', teams: ['Web'] });
  data = await tokenOf(owner, { name: 'Data token', role: 'triage', teams: ['Data'] });
  teamless = await tokenOf(owner, { name: 'Old token', role: 'triage' });
  analyst = await userOf('Ana', { role: 'triage' });
});

let made = 0;
/** A finding on an asset of its own, put in a band. */
async function newFinding(band = 'ATTEND', team = 'Web') {
  const [asset, cve] = [`shop/app-${++made}`, `CVE-2099-${1000 + made}`];
  await owner.upload('/api/scanner/import', trivyReport(daysAgo(2), `${asset}:1`, [{ id: cve }]));
  const [{ id, assetId }] = (await owner.get(`/api/findings?asset=${asset}`)).findings;
  await owner.post(`/api/assets/${assetId}`, { owner: team, tags: [`tag-${made}`] });
  await owner.post(`/api/findings/${id}`, { band, reason: 'For the test.' });
  return { id, assetId, asset, cve, tag: `tag-${made}`, path: `/api/findings/${id}` };
}
const decide = (caller, id, decision = 'approve') =>
  caller.send(`/api/requests/${id}`, { decision, comment: 'Seen.' });
const withSettings = async (settings, test) => {
  const { approvalFromBand, longestAcceptanceDays, approvalBindsAllTokens } =
    await owner.get('/api/config/settings');
  await owner.post('/api/config/settings', settings);
  await test().finally(() =>
    owner.post('/api/config/settings', { approvalFromBand, longestAcceptanceDays, approvalBindsAllTokens }),
  );
};
const [ACCEPT, DISMISS] = ['accepted', 'dismissed'].map((state) => ({ state, reason: 'n/a' }));
const BOTH = { decidedBy: 'Web token', approvedBy: 'access token' };

it.each([
  ['an acceptance', ACCEPT, { state: 'accepted', decision: BOTH }],
  ['a dismissal', DISMISS, { state: 'dismissed', decision: BOTH }],
  [
    'a lower band',
    { band: 'MONITOR', reason: 'n/a' },
    { band: 'MONITOR', override: { by: 'Web token', approvedBy: 'access token' } },
  ],
  ['a later deadline', { dueAt: '2099-01-01', reason: 'n/a' }, { dueAt: '2099-01-01T23:59:59.999Z' }],
])('holds %s back until it is approved, once', async (_name, change, outcome) => {
  const { id, path } = await newFinding();
  const { state, band, dueAt } = await owner.get(path);
  const { requestId, ...asked } = await web.post(path, { ...change, ticket: 'SEC-1' });
  expect(asked).toMatchObject({ state, band, dueAt, ticket: 'SEC-1' });
  expect((await web.post(path, change)).requestId).toBe(requestId);
  expect(await web.get(`/api/requests?findingId=${id}`)).toMatchObject({
    total: 1,
    requests: [{ id: requestId, state: 'pending', requestedBy: 'Web token', mayApprove: false }],
  });
  expect((await decide(web, requestId)).status).toBe(403);
  const answers = await Promise.all([decide(owner, requestId), decide(owner, requestId)]);
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 409]);
  expect(await web.get(path)).toMatchObject(outcome);
});

it('leaves a rejected finding open, and says who rejected it and why', async () => {
  const { path } = await newFinding();
  const { requestId } = await web.post(path, DISMISS);
  expect((await decide(owner, requestId, 'reject')).body).toMatchObject({
    state: 'rejected',
    decidedBy: 'access token',
    comment: 'Seen.',
  });
  expect([(await decide(owner, requestId)).status, (await web.get(path)).state]).toEqual([409, 'open']);
});

it("names both in the auditor's report, and needs approval again for an extension", async () => {
  const { path, tag } = await newFinding();
  await decide(owner, (await web.post(path, ACCEPT)).requestId);
  const report = await owner.post('/api/reports/generate', { type: 'patch-compliance', filters: { tag } });
  expect(report).toMatch(/Web token.{0,80}approved by access token/);
  const { requestId, decision } = await web.post(path, { expiresAt: '2099-01-01' });
  expect(decision.expiresAt).not.toMatch(/^2099/);
  await decide(owner, requestId);
  expect((await web.get(path)).decision.expiresAt).toMatch(/^2099/);
});

it("splits a batch by band and by team, and shows a team nothing of another's", async () => {
  const [low, ours, theirs] = [
    await newFinding('TRACK'),
    await newFinding('ACT'),
    await newFinding('ACT', 'Data'),
  ];
  const before = await web.get('/api/requests');
  const answer = await analyst.post('/api/findings/batch', { ...DISMISS, ids: [low.id, ours.id, theirs.id] });
  expect(answer).toMatchObject({ updated: 1, requested: 2, requestIds: { length: 2 } });
  expect((await web.get(low.path)).state).toBe('dismissed');
  const after = await web.get('/api/requests');
  expect([after.total - before.total, after.requests[0].findingIds]).toEqual([1, [ours.id]]);
  expect((await web.get(`/api/requests?findingId=${theirs.id}`)).total).toBe(0);
  expect((await web.send(theirs.path, DISMISS)).status).toBe(404);
  await owner.post(`/api/assets/${ours.assetId}`, { owner: 'Data' });
  expect(await web.get('/api/requests')).toEqual(before);
});

it('lets nobody approve their own, also through a token that they made', async () => {
  const admin = await userOf('Ada', { role: 'admin' });
  const hers = await tokenOf(admin, { name: "Ada's admin token", role: 'admin' });
  const asker = await tokenOf(hers, { name: "Ada's team token", role: 'triage', teams: ['Web'] });
  const { requestId } = await asker.post((await newFinding()).path, ACCEPT);
  const other = await tokenOf(owner, { name: 'Another admin', role: 'admin' });
  const statuses = [];
  for (const approver of [admin, hers, other]) statuses.push((await decide(approver, requestId)).status);
  expect(statuses).toEqual([403, 403, 200]);
});

it('cannot approve for a finding that was fixed meanwhile', async () => {
  const { path, asset } = await newFinding();
  const { requestId } = await web.post(path, ACCEPT);
  await owner.upload('/api/scanner/import', trivyReport(daysAgo(1), `${asset}:2`, []));
  expect(await decide(owner, requestId)).toMatchObject({
    status: 409,
    body: { error: expect.stringContaining('closed') },
  });
});

it('asks for an exception across a tag, which only an admin can then spread', async () => {
  const [{ path, tag }, other] = [await newFinding('MONITOR'), await newFinding()];
  expect((await web.send(path, { ...DISMISS, tag })).status).toBe(403);
  const { requestId, state } = await analyst.post(path, { ...DISMISS, tag });
  expect(state).toBe('open');
  await decide(owner, requestId);
  expect((await web.get(path)).decision).toMatchObject({
    source: 'exception',
    decidedBy: 'Ana',
    approvedBy: 'access token',
  });
  expect((await analyst.send(`/api/assets/${other.assetId}`, { tags: [tag] })).status).toBe(403);
});

it("asks for an OpenVEX document's dismissals, which a later one can withdraw", async () => {
  const { id, path, cve } = await newFinding();
  const statement = { vulnerability: { name: cve }, products: [{ '@id': 'pkg:npm/gate@1.0.0' }] };
  const document = (more) => JSON.stringify(vexDocument([{ ...statement, ...more }]));
  const cleared = document({ status: 'not_affected', justification: 'component_not_present' });
  const requests = async () => (await web.get(`/api/requests?findingId=${id}`)).requests;
  expect([await web.upload('/api/vex?dryRun=1', cleared), await requests()]).toMatchObject([
    { requested: 1 },
    [],
  ]);
  expect(await web.upload('/api/vex', cleared)).toMatchObject({ dismissed: 0, requested: 1 });
  await decide(owner, (await requests())[0].id);
  expect((await web.get(path)).decision).toMatchObject({ ...BOTH, justification: 'component_not_present' });
  expect(
    await web.upload('/api/vex', document({ status: 'affected', action_statement: 'Upgrade.' })),
  ).toMatchObject({ reopened: 1 });
});

it("applies a report's suppression only for an uploader who need not ask", async () => {
  for (const [uploader, state] of [
    [web, 'open'],
    [teamless, 'dismissed'],
  ]) {
    const asset = `suppressed/${state}`;
    const report = JSON.parse(trivyReport(daysAgo(1), `${asset}:1`, [{ id: 'CVE-2099-0001' }]));
    const [result] = report.Results;
    result.ExperimentalModifiedFindings = [
      {
        Type: 'vulnerability',
        Status: 'not_affected',
        Statement: 'Unused.',
        Source: 'vex',
        Finding: result.Vulnerabilities.pop(),
      },
    ];
    await uploader.upload('/api/scanner/import', JSON.stringify(report));
    expect((await owner.get(`/api/findings?asset=${asset}&state=all`)).findings).toMatchObject([
      { state, suppression: { state: 'dismissed' } },
    ]);
  }
});

it("keeps an urgent CVE in the company's queue", async () => {
  const [urgent, low] = [await newFinding(), await newFinding('TRACK')];
  const add = (cveId) => analyst.send('/api/triage', { cveId, state: 'dismissed' });
  expect([(await add(urgent.cve)).status, (await add(low.cve)).status]).toEqual([403, 200]);
  const { id } = await analyst.post('/api/triage', { cveId: urgent.cve });
  expect((await analyst.send(`/api/triage/${id}`, { state: 'dismissed' })).status).toBe(403);
});

describe('the settings', () => {
  it('leave a token with no team as it was, until they bind it', async () => {
    const [first, second] = [await newFinding('ACT'), await newFinding('ACT')];
    expect((await teamless.send(first.path, ACCEPT)).status).toBe(403);
    expect(await teamless.post(first.path, DISMISS)).toMatchObject({ state: 'dismissed', requestId: null });
    await withSettings({ approvalBindsAllTokens: true }, async () =>
      expect(await teamless.post(second.path, DISMISS)).toMatchObject({
        state: 'open',
        requestId: expect.any(Number),
      }),
    );
  });

  it('say from which band a dismissal needs approval', () =>
    withSettings({ approvalFromBand: 'ACT' }, async () =>
      expect((await web.post((await newFinding('ATTEND')).path, DISMISS)).state).toBe('dismissed'),
    ));

  it('limit every acceptance and later deadline', () =>
    withSettings({ longestAcceptanceDays: 30 }, async () => {
      const { path } = await newFinding();
      const day = (ahead) => daysAgo(-ahead).slice(0, 10);
      expect(await web.post(path, { ...ACCEPT, expiresAt: day(31) })).toMatchObject({ field: 'expiresAt' });
      for (const caller of [web, owner])
        expect(await caller.post(path, { dueAt: day(200), reason: 'n/a' })).toMatchObject({ field: 'dueAt' });
      expect((await owner.post(path, ACCEPT)).decision.expiresAt).toContain(day(30));
      expect((await owner.post(path, { expiresAt: day(30) })).state).toBe('accepted');
    }));
});

it("announces a request, but not to another team's webhook", async () => {
  const receiver = await Receiver.start();
  try {
    await owner.post('/api/webhooks', {
      url: receiver.url('/web'),
      owner: 'Web',
      events: ['exception.requested'],
    });
    await data.post((await newFinding('ACT', 'Data')).path, ACCEPT);
    const { requestId } = await web.post((await newFinding()).path, ACCEPT);
    await eventually(async () =>
      expect(receiver.at('/web').map(({ json }) => json)).toMatchObject([
        { event: 'exception.requested', data: { requests: [{ id: requestId, requestedBy: 'Web token' }] } },
      ]),
    );
  } finally {
    await receiver.stop();
  }
});

it("keeps a finding's comments, and users' names, from other teams", async () => {
  const path = `${(await newFinding()).path}/comments`;
  await web.post(path, { text: 'Is this reachable?' });
  await analyst.post(path, { text: 'It is.' });
  expect(await web.get(path)).toMatchObject({
    total: 2,
    comments: [{ author: 'Web token' }, { author: 'Ana', text: 'It is.' }],
  });
  expect([(await data.send(path, { text: 'Hello' })).status, (await data.get(path)).comments]).toEqual([
    404,
    undefined,
  ]);
  await owner.post('/api/users', { name: 'Dana', email: 'dana@example.com', role: 'read', teams: ['data'] });
  const namesFor = async (caller) => (await caller.get('/api/findings/names')).assignees;
  expect([await namesFor(web), await namesFor(data)]).toEqual([[], ['Dana']]);
});
