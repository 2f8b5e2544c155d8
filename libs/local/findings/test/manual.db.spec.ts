import { AdminModule } from '@trisage/local/admin';
import { AssetsModule } from '@trisage/local/assets';
import { FindingsModule } from '@trisage/local/findings';
import { ImportsModule } from '@trisage/local/imports';
import { MetricsModule } from '@trisage/local/metrics';
import { localServer } from '@trisage/local/server';
import { daysAgo, nessusReport } from '@trisage/testing';
import { TestServer } from '@trisage/testing-server';

const TOKEN = 'a-token-of-some-length';
const app = TestServer.use(
  localServer([AdminModule, ImportsModule, AssetsModule, FindingsModule, MetricsModule]),
  {
    settings: { TRISAGE_ACCESS_TOKEN: TOKEN },
  },
);

const callerWith = (token) => (method, path, body) =>
  app.api.send(`/api/${path}`, {
    method,
    body: typeof body === 'object' ? JSON.stringify(body) : body,
    headers: { 'x-access-token': token, ...(body && { 'content-type': 'application/json' }) },
  });
const asAdmin = callerWith(TOKEN);
async function admin(...request) {
  const { status, body } = await asAdmin(...request);
  expect([status, body]).toEqual([200, expect.anything()]);
  return body;
}
const tokenOf = async (grant) => callerWith((await admin('POST', 'tokens', grant)).token);

const CVE = 'CVE-2099-1000';
const FLAW = { title: 'SQL injection in the sign-in form', severity: 'high', location: '443/tcp' };
const enter = (asset, fields) => admin('POST', 'findings', { ...FLAW, asset, ...fields });
const scan = (days, fqdn, items = []) =>
  admin('POST', 'scanner/import', nessusReport(daysAgo(days), [{ fqdn, items }]));
const stateOf = async ({ id }) => (await admin('GET', `findings/${id}`)).state;
const REASON = { reason: 'The retest says so.' };

it('scores it, gives it a deadline and a fix, and does not count it as a scan', async () => {
  const foundAt = daysAgo(3).slice(0, 10);
  const finding = await enter('shop.test', {
    severity: 'Critical',
    method: 'exploited',
    foundAt,
    solution: 'Use bound parameters.',
    description: '<b>As typed</b>',
    cweIds: [89],
    cvssVector: 'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H',
  });
  expect(finding).toMatchObject({
    asset: 'shop.test',
    state: 'open',
    band: 'ACT',
    reasoning: expect.stringMatching(/^The tester found .* got in/),
    firstSeen: `${foundAt}T00:00:00.000Z`,
    dueRule: expect.stringContaining(foundAt),
    fix: 'Use bound parameters.',
    cweIds: ['CWE-89'],
    scanners: ['manual'],
    reports: [{ description: '<b>As typed</b>' }],
    manual: { enteredBy: 'access token', cvssScore: 9.8 },
    history: [{ type: 'new', reason: `Entered by access token; found on ${foundAt}.` }],
  });
  expect((await admin('GET', 'findings?scanner=manual')).total).toBe(1);
  expect((await admin('GET', 'fixes')).fixes).toMatchObject([{ findingIds: [finding.id] }]);
  expect(await admin('GET', `assets/${finding.assetId}`)).toMatchObject({
    lastScanAt: null,
    lines: [],
    openFindings: 1,
  });
  expect((await admin('GET', 'scanner/imports')).total).toBe(0);
});

it('is closed and reopened by people alone, and keeps its deadline', async () => {
  const finding = await enter('cycle.test');
  const path = `findings/${finding.id}`;
  await scan(-1, 'cycle.test');
  expect(await stateOf(finding)).toBe('open');
  expect((await asAdmin('POST', `${path}/reopen`, REASON)).status).toBe(409);
  expect((await asAdmin('POST', `${path}/close`, {})).status).toBe(400);

  const closed = await admin('POST', `${path}/close`, REASON);
  expect(closed.state).toBe('fixed');
  expect(Date.parse(closed.fixedAt)).toBeLessThanOrEqual(Date.now());
  expect((await asAdmin('POST', `${path}/close`, REASON)).status).toBe(409);
  expect((await asAdmin('PUT', path, FLAW)).status).toBe(409);
  await scan(9, 'cycle.test');
  expect(await admin('GET', path)).toEqual(closed);

  expect(await admin('POST', `${path}/reopen`, { reason: 'It is back.' })).toMatchObject({
    state: 'open',
    dueAt: finding.dueAt,
    history: [
      { type: 'new' },
      { type: 'fixed', reason: 'Closed by access token: The retest says so.' },
      { type: 'reopened', reason: 'Reopened by access token: It is back.' },
    ],
  });
});

it("stays apart from a scanner's finding of the same CVE, which nobody closes by hand", async () => {
  const item = { plugin: 1, severity: 3, cves: [CVE], port: 443 };
  const entered = await enter('both.test', { cveIds: [CVE] });
  await admin('POST', `findings/${entered.id}`, { state: 'dismissed', ...REASON });
  const assets = [{ kind: 'host', name: 'both.test' }];
  expect((await admin('POST', 'rank/assets', { assets })).assets).toMatchObject([{ decisions: [] }]);
  expect((await admin('POST', 'rank/findings', { assets, names: [CVE] })).assets).toMatchObject([
    { findings: [] },
  ]);
  await scan(2, 'both.test', [item]);
  const { findings } = await admin('GET', 'findings?asset=both.test');
  expect(findings).toMatchObject([{ scanners: ['nessus'], location: entered.location, decision: null }]);
  for (const [method, suffix, body] of [
    ['POST', '/close', REASON],
    ['PUT', '', FLAW],
    ['DELETE', ''],
  ])
    expect((await asAdmin(method, `findings/${findings[0].id}${suffix}`, body)).status).toBe(409);
});

it('keeps its id, its assignee and its corrections through an undo, a retired line and a merge', async () => {
  const { id: importId } = await scan(5, 'kept.test');
  const { id, assetId, dueAt } = await enter('kept');
  await admin('POST', `findings/${id}`, { assignee: 'Ana' });
  const fields = { title: 'Weak session ids', severity: 'low', location: '/login' };
  const kept = { ...fields, state: 'open', assignee: 'Ana', dueAt };
  expect(await admin('PUT', `findings/${id}`, fields)).toMatchObject({ ...kept, asset: 'kept.test' });
  await admin('POST', `assets/${assetId}/lines/retire`, {
    line: (await admin('GET', `assets/${assetId}`)).lines[0].name,
  });
  await admin('DELETE', `scanner/imports/${importId}`);
  expect(await admin('GET', `findings/${id}`)).toMatchObject({ ...kept, asset: 'kept.test' });
  const other = await enter('merged.test', fields);
  await admin('POST', `assets/${assetId}/merge`, { into: other.assetId });
  expect(await admin('GET', `findings/${id}`)).toMatchObject({ ...kept, asset: 'merged.test' });
  expect(await stateOf(other)).toBe('open');
});

it('is retired with its asset, and brings the asset back when it is reopened', async () => {
  const finding = await enter('retired.test');
  await admin('POST', `assets/${finding.assetId}/retire`);
  expect(await stateOf(finding)).toBe('retired');
  expect((await admin('POST', `findings/${finding.id}/reopen`, REASON)).state).toBe('open');
  expect((await admin('GET', `assets/${finding.assetId}`)).retired).toBe(false);
});

it('is deleted without a trace but the audit log, with an asset that nothing else names', async () => {
  const figures = async () => ({ ...(await admin('GET', 'metrics/summary')), timestamp: null });
  const before = await figures();
  const { id, assetId } = await enter('typo.test', { foundAt: daysAgo(400) });
  expect(await figures()).not.toEqual(before);
  await admin('DELETE', `findings/${id}`);
  for (const path of [`findings/${id}`, `assets/${assetId}`])
    expect((await asAdmin('GET', path)).status).toBe(404);
  expect(await figures()).toEqual(before);
  expect((await admin('GET', 'audit?q=typo.test')).entries.map(({ action }) => action)).toEqual([
    'finding.delete',
    'finding.create',
  ]);
});

it('enters one finding when a form is sent twice at once', async () => {
  const answers = await Promise.all(
    [1, 2].map(() => asAdmin('POST', 'findings', { ...FLAW, asset: 'twice.test' })),
  );
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 409]);
});

it.each([
  ['title', { title: ' ' }],
  ['severity', { severity: 'P1' }],
  ['cveIds', { cveIds: ['CVE-1'] }],
  ['cvssVector', { cvssVector: 'high' }],
  ['cvssScore', { cvssScore: 11 }],
  ['asset', { asset: 'https://bad.test/login' }],
  ['asset', { asset: 'bad.test:8443' }],
  ['foundAt', { foundAt: daysAgo(-2) }],
])('refuses a bad %s, and stores nothing', async (field, bad) => {
  expect(await asAdmin('POST', 'findings', { ...FLAW, asset: 'bad.test', ...bad })).toMatchObject({
    status: 400,
    body: { field },
  });
  expect((await admin('GET', 'assets?q=bad.test')).total).toBe(0);
});

it("lets a team close a tester's finding on its own assets, but not lower or delete it", async () => {
  const web = await tokenOf({ name: 'Web', role: 'triage', teams: ['Web'] });
  const reader = await tokenOf({ name: 'Reader', role: 'read' });
  const own = (await web('POST', 'findings', { ...FLAW, asset: 'web.test' })).body;
  expect(own.owner).toBe('Web');
  const [testers, foreign] = [await enter('web.test', { title: 'Open redirect' }), await enter('data.test')];
  const statuses = [];
  for (const [caller, ...request] of [
    [reader, 'POST', 'findings', { ...FLAW, asset: 'other.test' }],
    [web, 'POST', 'findings', { ...FLAW, asset: 'data.test' }],
    [web, 'POST', `findings/${foreign.id}/close`, REASON],
    [web, 'PUT', `findings/${testers.id}`, { title: 'Open redirect', severity: 'info' }],
    [web, 'DELETE', `findings/${testers.id}`],
    [web, 'POST', `findings/${testers.id}/close`, REASON],
    [web, 'PUT', `findings/${own.id}`, FLAW],
    [web, 'DELETE', `findings/${own.id}`],
  ])
    statuses.push((await caller(...request)).status);
  expect(statuses).toEqual([403, 403, 404, 403, 403, 200, 200, 200]);
});

it('keeps a team from editing what an admin has accepted or lowered into another flaw', async () => {
  const shop = await tokenOf({ name: 'Shop', role: 'triage', teams: ['Shop'] });
  for (const [location, change] of [
    ['/accepted', { state: 'accepted' }],
    ['/lowered', { band: 'MONITOR' }],
  ]) {
    const flaw = { ...FLAW, location };
    const path = `findings/${(await shop('POST', 'findings', { ...flaw, asset: 'cart.test' })).body.id}`;
    await admin('POST', path, { ...change, ...REASON });
    const statuses = [];
    for (const edit of [{ solution: 'Escape it.' }, { severity: 'critical' }, { title: 'Code execution' }])
      statuses.push((await shop('PUT', path, { ...flaw, ...edit })).status);
    expect(statuses).toEqual([200, 403, 403]);
    expect(await admin('GET', path)).toMatchObject({ ...flaw, ...change, fix: 'Escape it.' });
    await admin('PUT', path, { ...flaw, severity: 'critical' });
  }
});
