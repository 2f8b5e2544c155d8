import { Clock } from '@trisage/server/platform';
import {
  examplePath,
  MockModelHost,
  nessusReport,
  pdfPages,
  Receiver,
  sbom,
  trivyReport,
} from '@trisage/testing';
import { TestServer } from '@trisage/testing-server';
import { startLocalApp } from './local-app';

const START = Date.now();
const daysBefore = (days) => new Date(START - days * 86_400_000).toISOString();

class StoppedClock extends Clock {
  override now() {
    return new Date(START);
  }
}

const app = TestServer.use(startLocalApp, { clock: new StoppedClock() });
const model = new MockModelHost();
const ADMIN = 'a-token-of-some-length';
const [SHARED_CVE, THEIR_CVE] = ['CVE-2021-44228', 'CVE-2014-0160'];
/** Every name of the other team has this in it. */
const PLANTED = /zebra/i;
let team;
let ids;
let tracker;

const as = (token) => ({ authorization: `Bearer ${token}` });
const send = (token, method, path, body) =>
  app.api.send(path, {
    method,
    body: typeof body === 'object' ? JSON.stringify(body) : body,
    headers: { ...as(token), ...(body && { 'content-type': 'application/json' }) },
  });
async function admin(method, path, body) {
  const answer = await send(ADMIN, method, path, body);
  expect([path, answer.status]).toEqual([path, 200]);
  return answer.body;
}

const scanOf = (days, fqdn, items) => nessusReport(daysBefore(days), [{ fqdn, items }], fqdn);
const upload = (token, filename, report) =>
  send(token, 'POST', `/api/scanner/import?filename=${filename}`, report);

beforeAll(async () => {
  await app.sync(examplePath('feeds'));
  await app.post('/api/config/settings', { aiUrl: await model.listen() });
  await app.post('/api/assets/owner-rules', {
    rules: [
      { name: '*zebra*', owner: 'Zebra', tags: ['zebra-tag'] },
      { name: '*web*', owner: 'Web' },
    ],
  });
  await app.post('/api/config/deployment', { mode: 'production', accessToken: ADMIN });
  const shared = {
    plugin: 1,
    severity: 4,
    cves: [SHARED_CVE],
    solution: 'Upgrade to version 2.17.1 or later.',
  };
  const theirs = { plugin: 2, severity: 3, cves: [THEIR_CVE], title: 'Zebra flaw', output: 'zebra output' };
  const ownImport = (await upload(ADMIN, 'own', scanOf(40, 'web.test', [shared]))).body.id;
  const theirImport = (await upload(ADMIN, 'zebra', scanOf(40, 'zebra.test', [shared, theirs]))).body.id;
  const both = [
    { fqdn: 'web-2.test', items: [shared] },
    { fqdn: 'zebra-2.test', items: [theirs] },
  ];
  const sharedImport = (await upload(ADMIN, 'with-zebra', nessusReport(daysBefore(3), both))).body.id;
  await upload(ADMIN, 'own', sbom('web-shop', ['pkg:npm/gate@1.0.0']));
  await upload(ADMIN, 'zebra', sbom('zebra-shop', ['pkg:npm/gate@1.0.0', 'pkg:npm/zebra-lib@1.0.0']));
  await admin('POST', '/api/assets/import?filename=zebra.csv', 'host,owner\nzebra-3.test,Zebra\n');
  await admin('POST', '/api/config/sla-policies', {
    policies: [{ policy: 'tris' }, { policy: 'kev', tag: 'zebra-tag' }],
  });
  const { items } = await admin('POST', '/api/triage/batch', {
    cveIds: [SHARED_CVE, THEIR_CVE],
    notes: 'See zebra.test',
    assignee: 'Zebra lead',
  });
  const findingOn = async (asset) => (await admin('GET', `/api/findings?asset=${asset}`)).findings.at(-1);
  const [own, other] = [await findingOn('web.test'), await findingOn('zebra.test')];
  await admin('POST', `/api/findings/${other.id}`, { assignee: 'Zebra lead', ticket: 'ZEBRA-1' });
  await admin('POST', `/api/findings/${(await findingOn('zebra-2.test')).id}`, {
    state: 'dismissed',
    reason: 'Zebra says so.',
  });
  await admin('POST', `/api/findings/${(await findingOn('web-2.test')).id}`, {
    state: 'dismissed',
    reason: 'Not used.',
  });
  await admin('POST', '/api/users', {
    name: 'Zebra user',
    email: 'zebra@example.com',
    role: 'triage',
    teams: ['Zebra'],
  });
  const zebra = (
    await admin('POST', '/api/tokens', { name: 'Zebra token', role: 'triage', teams: ['Zebra'] })
  ).token;
  const asked = await send(zebra, 'POST', `/api/findings/${other.id}`, {
    state: 'accepted',
    reason: 'Zebra asks.',
  });
  await admin('POST', `/api/findings/${other.id}/comments`, { text: 'Zebra thinks so.' });
  tracker = await Receiver.start();
  const ticketsIn = async (webhook, query) => {
    const { id } = await admin('POST', '/api/webhooks', {
      type: 'jira',
      url: tracker.url('/jira'),
      project: 'SEC',
      events: [],
      ...webhook,
    });
    const findingIds = (await admin('GET', `/api/findings?${query}`)).findings.map((one) => one.id);
    return (await admin('POST', '/api/tickets', { webhookId: id, findingIds })).tickets;
  };
  const tickets = [
    ...(await ticketsIn({ name: 'Shared board' }, `cve=${SHARED_CVE}`)),
    ...(await ticketsIn({ name: 'Zebra board', owner: 'Zebra' }, 'owner=Zebra')),
  ];
  model.answer = (call) => call.say(`Mend ${JSON.stringify(call.facts.affectedAssets ?? 'it')}.`).end();
  await admin('POST', `/api/cves/${SHARED_CVE}/remediate`);
  team = (await admin('POST', '/api/tokens', { name: 'web', role: 'triage', teams: ['web'] })).token;
  ids = {
    own: { imports: [ownImport], findings: [own.id], assets: [own.assetId], triage: [items[0].id] },
    theirs: {
      imports: [theirImport, sharedImport],
      findings: [other.id],
      assets: [other.assetId],
      triage: [items[1].id],
      requests: [asked.body.requestId],
      tickets: tickets.filter((ticket) => ticket.team === 'Zebra').map(({ id }) => id),
    },
  };
});
afterAll(() => Promise.all([model.close(), tracker.stop()]));

async function routes() {
  const { paths } = (await app.api.get('/openapi.json')).body;
  return Object.entries(paths).flatMap(([path, item]) =>
    Object.keys(item).map((method) => [method.toUpperCase(), path]),
  );
}

/** The path with each id of its kind. A kind that is not listed is tried with 1. */
function pathsOf(path, known) {
  const kind = /(\w+)\/\{(?:id|cveId)\}/.exec(path)?.[1];
  const values = kind === 'cves' || kind === 'score' ? [SHARED_CVE, THEIR_CVE] : (known[kind] ?? [1]);
  return [...new Set(values.map((value) => path.replace('{framework}', 'pci').replace(/\{\w+\}/g, value)))];
}

/** What the routes that only read take, where an empty body will not do. */
async function bodiesOf(path) {
  if (path.startsWith('/api/reports/generate'))
    return (await admin('GET', '/api/reports/types')).types.map(({ id }) => ({ type: id }));
  const assets = ['web.test', 'zebra.test'].map((name) => ({ kind: 'host', name }));
  const bodies = {
    '/api/chat': {
      messages: [{ role: 'user', content: `What do I fix first on web.test, and is ${SHARED_CVE} there?` }],
    },
    '/api/rank/cves': { cveIds: [SHARED_CVE] },
    '/api/rank/assets': { assets },
    '/api/rank/findings': { assets, names: [SHARED_CVE, THEIR_CVE, '3'] },
  };
  return [bodies[path] ?? {}];
}

async function walk() {
  const { paths } = (await app.api.get('/openapi.json')).body;
  const answers = {};
  for (const [method, route] of await routes()) {
    const onlyReads = method === 'GET' || paths[route][method.toLowerCase()]['x-roles']?.includes('read');
    if (!onlyReads || route.includes('/auth/')) continue;
    for (const path of new Set([...pathsOf(route, ids.own), ...pathsOf(route, ids.theirs)]))
      for (const body of method === 'GET' ? [undefined] : await bodiesOf(route)) {
        const answer = await send(team, method, path, body);
        const isPdf = answer.bytes?.subarray(0, 4).toString() === '%PDF';
        answers[`${method} ${path} ${JSON.stringify(body) ?? ''}`] = [
          answer.status,
          isPdf ? pdfPages(answer.bytes) : answer.body,
        ];
      }
  }
  return answers;
}

it("shows a team none of another's names on any route, and no figure that moves with the other's findings", async () => {
  for (const path of [
    'requests',
    'tickets',
    'tickets/trackers',
    'findings/names',
    `findings/${ids.theirs.findings[0]}/comments`,
  ])
    expect(JSON.stringify(await admin('GET', `/api/${path}`))).toMatch(PLANTED);
  model.calls.length = 0;
  await send(team, 'POST', `/api/cves/${SHARED_CVE}/remediate`);
  await send(team, 'POST', `/api/cves/${THEIR_CVE}/remediate`);
  const before = await walk();
  const answered = Object.entries(before).filter(([, [status]]) => status === 200);
  expect(answered.length).toBeGreaterThan(60);
  expect(Object.entries(before).filter(([, [status]]) => status >= 500)).toEqual([]);
  expect(JSON.stringify(answered)).toContain('web.test');
  expect(Object.keys(before).filter((key) => PLANTED.test(JSON.stringify(before[key])))).toEqual([]);
  expect(JSON.stringify(model.calls.map(({ body }) => body))).toContain('web.test');
  expect(JSON.stringify(model.calls.map(({ body }) => body))).not.toMatch(PLANTED);

  await upload(
    ADMIN,
    'zebra',
    scanOf(1, 'zebra.test', [{ plugin: 3, severity: 4, cves: ['CVE-2019-0708'] }]),
  );
  await upload(
    ADMIN,
    'zebra',
    trivyReport(daysBefore(1), 'zebra-image:1', [{ id: SHARED_CVE }, { id: THEIR_CVE }]),
  );
  await admin('POST', `/api/findings/${ids.theirs.findings[0]}`, { assignee: 'Zebra deputy' });
  await admin('POST', `/api/findings/${ids.theirs.findings[0]}/comments`, { text: 'Zebra adds this.' });
  await admin('POST', `/api/cves/${SHARED_CVE}/remediate`);
  const after = await walk();
  for (const [key, answer] of Object.entries(before)) expect([key, after[key]]).toEqual([key, answer]);
});

it("answers 404 for another team's id, and lets no route change it", async () => {
  const theirState = () =>
    Promise.all(
      [
        'findings?state=all&q=zebra',
        'assets?q=zebra',
        'scanner/imports',
        'triage',
        'requests',
        'tickets',
      ].map((path) => admin('GET', `/api/${path}`)),
    );
  const before = await theirState();
  const body = {
    state: 'dismissed',
    reason: 'Mine now.',
    owner: 'Web',
    notes: 'Mine now.',
    text: 'Mine now.',
  };
  const tried = [];
  for (const [method, route] of await routes()) {
    if (!/(imports|findings|assets|triage|requests|tickets)\/\{id\}/.test(route)) continue;
    const fields = {
      findings: { assignee: 'Web' },
      assets: { owner: body.owner },
      triage: { notes: body.notes },
      requests: { decision: 'reject' },
      comments: { text: body.text },
      close: { reason: body.reason },
      reopen: { reason: body.reason },
    };
    for (const path of pathsOf(route, ids.theirs)) {
      const posted = fields[/(\w+)(?:\/\{id\})?$/.exec(route)?.[1]] ?? {};
      const own = { POST: posted, PUT: { title: body.text, severity: 'low' } }[method];
      tried.push([method, path, (await send(team, method, path, own)).status]);
    }
  }
  for (const [kind, fields] of [
    ['findings', { assignee: 'Web' }],
    ['assets', { owner: 'Web' }],
  ])
    tried.push([
      'POST',
      kind,
      (await send(team, 'POST', `/api/${kind}/batch`, { ids: ids.theirs[kind], ...fields })).status,
    ]);
  expect(tried.length).toBeGreaterThan(15);
  expect(tried.filter(([, , status]) => status !== 404 && status !== 403)).toEqual([]);

  for (const report of [
    scanOf(0, 'zebra.test', []),
    scanOf(0, 'new-zebra.test', []),
    sbom('zebra-shop', ['pkg:npm/gate@2.0.0']),
  ])
    expect((await upload(team, 'mine', report)).status).toBe(403);
  expect((await send(team, 'POST', '/api/assets/import', 'host,owner\nzebra.test,Web\n')).status).toBe(403);
  const mapping = { name: 'Ours', header: ['Flaw'], columns: { title: 'Flaw' } };
  expect((await send(team, 'POST', '/api/scanner/mappings', mapping)).status).toBe(403);
  expect((await send(team, 'POST', `/api/cves/${THEIR_CVE}/exploited`, { reason: 'Mine now.' })).status).toBe(
    403,
  );
  expect(await theirState()).toEqual(before);
});

it('gives a team the assets that it uploads, and keeps it from giving them away', async () => {
  expect((await upload(team, 'mine', scanOf(0, 'fresh.test', [{ plugin: 9 }]))).body).toMatchObject({
    new: 1,
  });
  const [asset] = (await send(team, 'GET', '/api/assets?q=fresh')).body.assets;
  expect(asset).toMatchObject({ owner: 'web', openFindings: 1 });
  expect((await send(team, 'POST', `/api/assets/${asset.id}`, { owner: 'Zebra' })).status).toBe(400);
  const counted = async (path) => (await send(team, 'GET', path)).body.total;
  expect([await counted('/api/findings'), await counted('/api/findings?q=test')]).toEqual([2, 2]);
});

it("keeps a team's own state and notes on the queue's items", async () => {
  const [id] = ids.own.triage;
  await send(team, 'POST', `/api/triage/${id}`, { state: 'in_progress', notes: 'Ours.' });
  expect(
    (await send(team, 'POST', '/api/triage', { cveId: 'CVE-2019-0708', notes: 'Ours too.' })).body,
  ).toMatchObject({ findings: 0 });
  expect((await send(team, 'GET', '/api/triage')).body.items).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ id, state: 'in_progress', notes: 'Ours.', findings: 2 }),
      expect.objectContaining({ cveId: 'CVE-2019-0708', notes: 'Ours too.' }),
    ]),
  );
  expect((await send(team, 'GET', `/api/triage/${id}`)).body.history).toHaveLength(2);
  expect(JSON.stringify(await admin('GET', '/api/triage'))).not.toContain('Ours');
});
