import { AssetsModule } from '@trisage/local/assets';
import { FindingsModule } from '@trisage/local/findings';
import { ImportsModule } from '@trisage/local/imports';
import { MetricsModule } from '@trisage/local/metrics';
import { localServer } from '@trisage/local/server';
import { TriageModule } from '@trisage/local/triage';
import { cve5Record, daysAgo, nessusReport } from '@trisage/testing';
import { TestServer } from '@trisage/testing-server';

const KNOWN = 'CVE-2025-2000';
const app = TestServer.use(
  localServer([TriageModule, MetricsModule, ImportsModule, AssetsModule, FindingsModule]),
);

beforeAll(async () => {
  const record = cve5Record({
    id: KNOWN,
    ssvc: { exploitation: 'none', automatable: 'yes', technicalImpact: 'partial' },
  });
  await app.sync({ 'record.json': record });
});
app.resetAfter('each');

/** One plugin for each list of CVEs. */
const scan = (host: string, days: number, flaws: string[][], severity = 3) =>
  app.import(
    nessusReport(daysAgo(days), [
      { fqdn: host, items: flaws.map((cves) => ({ plugin: Number(cves[0].slice(9)), cves, severity })) },
    ]),
  );
const itemOf = async (cve: string) => (await app.get(`/api/triage?cve=${cve}`)).items[0];
const choose = (...policies: unknown[]) => app.post('/api/config/sla-policies', { policies });

describe('the queue', () => {
  it('makes one item of concurrent adds', async () => {
    const answers = await Promise.all([
      ...Array.from({ length: 8 }, () => app.post('/api/triage', { cveId: KNOWN.toLowerCase() })),
      app.post('/api/triage/batch', { cveIds: [KNOWN, KNOWN] }).then(({ items }) => items[0]),
    ]);
    expect(new Set(answers.map(({ id }) => id)).size).toBe(1);
    const item = await app.get(`/api/triage/${answers[0].id}`);
    expect(item).toMatchObject({
      cveId: KNOWN,
      state: 'pending',
      findings: 0,
      cve: { id: KNOWN, cvssScore: 9.8 },
      history: [{ field: 'created' }],
    });
    const hours = { ACT: 72, ATTEND: 336, TRACK: 1440 }[item.priority];
    expect((Date.parse(item.dueDate) - Date.parse(item.createdAt)) / 3_600_000).toBeCloseTo(hours, 1);
  });

  it('returns an existing item unchanged, and claims nothing about an unknown CVE', async () => {
    const first = await app.post('/api/triage', {
      cveId: 'CVE-2099-3000',
      assignee: 'Web',
      notes: '<script>',
    });
    expect(first).toMatchObject({ priority: null, dueDate: null, cve: null, notes: '<script>' });
    expect(await app.post('/api/triage', { cveId: 'CVE-2099-3000', assignee: 'Data' })).toEqual(first);
  });

  it('logs each field that changes, and nothing for one that does not', async () => {
    const { id, dueDate } = await app.post('/api/triage', { cveId: KNOWN });
    await app.post('/api/triage', { cveId: 'CVE-2099-3000' });
    const update = { state: 'In Review', assignee: 'Web', dueDate: '2020-01-31' };
    expect(await app.post(`/api/triage/${id}`, update)).toMatchObject({ state: 'in_review', overdue: true });
    await app.post(`/api/triage/${id}`, update);
    expect(await app.post(`/api/triage/${id}`, { dueDate: null })).toMatchObject({
      dueDate,
      assignee: 'Web',
    });
    const { history } = await app.get(`/api/triage/${id}`);
    expect(history.slice(1).map(({ field, before, after }) => [field, before, after])).toEqual([
      ['state', 'pending', 'in_review'],
      ['assignee', null, 'Web'],
      ['dueDate', dueDate, '2020-01-31T23:59:59.999Z'],
      ['dueDate', '2020-01-31T23:59:59.999Z', dueDate],
    ]);
    expect(await app.get('/api/triage/stats')).toMatchObject({
      total: 2,
      pending: 1,
      in_review: 1,
      resolved: 0,
    });
    expect(await app.get('/api/triage?state=in-review&limit=9999')).toMatchObject({
      total: 1,
      items: [{ id }],
    });
    expect((await app.get('/api/audit?action=triage.update')).total).toBe(2);
  });

  it.each([
    ['triage', {}, 400, 'cveId'],
    ['triage/batch', { cveIds: ['CVE-2099-3001', 'log4shell'] }, 400, 'cveIds'],
    ['triage/1', { state: 'done' }, 400, 'state'],
    ['triage/1', { dueDate: 'soon' }, 400, 'dueDate'],
    ['triage/999', { state: 'resolved' }, 404, null],
    ['scanner/imports/999/triage', undefined, 404, null],
    ['config/sla-policies', { policies: [{ policy: 'gdpr' }] }, 400, 'policies[0].policy'],
  ])('refuses POST %s with %j', async (path, body, status, field) => {
    await app.post('/api/triage', { cveId: KNOWN });
    expect(await app.api.post(`/api/${path}`, body)).toMatchObject({ status, body: { field } });
    expect((await app.get('/api/triage')).total).toBe(1);
  });

  it("queues an import's open CVEs once, and shows their states in the import", async () => {
    const [one, two, three, gone] = ['CVE-2099-4001', 'CVE-2099-4002', 'CVE-2099-4003', 'CVE-2099-4004'];
    const { importId } = await scan('import.test', 9, [[one, two], [three], [gone]]);
    await scan('import.test', 8, [[one, two], [three]]);
    const path = `/api/scanner/imports/${importId}`;
    expect(await app.post(`${path}/triage`)).toMatchObject({ created: 3, existing: 0, skipped: 1 });
    expect(await app.post(`${path}/triage`)).toMatchObject({ created: 0, existing: 3 });
    for (const cve of [one, three])
      await app.post(`/api/triage/${(await itemOf(cve)).id}`, { state: 'in_progress' });
    expect((await app.get(path)).findings.map(({ triageStatus }) => triageStatus)).toEqual([
      'pending',
      'in_progress',
      'untriaged',
    ]);
    expect(await app.get(`${path}?triageStatus=in_progress`)).toMatchObject({
      total: 1,
      findings: [{ cveIds: [three] }],
    });
    expect((await app.get(`/api/findings?cve=${two}`)).total).toBe(1);
  });

  it('resolves an item only when no host has the flaw, and undoes that with the import', async () => {
    const cve = 'CVE-2099-5001';
    for (const host of ['a.test', 'b.test']) await scan(host, 9, [[cve]]);
    await app.post('/api/triage', { cveId: cve });
    await scan('a.test', 8, []);
    expect(await itemOf(cve)).toMatchObject({ state: 'pending', findings: 2, openFindings: 1 });
    const { importId } = await scan('b.test', 8, []);
    expect((await itemOf(cve)).state).toBe('resolved');
    await app.api.delete(`/api/scanner/imports/${importId}`);
    expect((await itemOf(cve)).state).toBe('pending');
  });

  it('keeps the state that a person chose until its findings change', async () => {
    const cve = 'CVE-2099-6001';
    await scan('c.test', 9, [[cve]]);
    const { id } = await app.post('/api/triage', { cveId: cve });
    await app.post(`/api/triage/${id}`, { state: 'resolved' });
    await app.post(`/api/findings/${(await app.findings('c.test'))[0].id}`, { ticket: 'OPS-1' });
    expect((await itemOf(cve)).state).toBe('resolved');
    await scan('d.test', 7, [[cve]]);
    expect((await itemOf(cve)).state).toBe('pending');
  });

  it('refuses notes that were edited from an earlier version, but takes a retry', async () => {
    const { id } = await app.post('/api/triage', { cveId: KNOWN });
    const save = (notes, previousNotes) => app.api.post(`/api/triage/${id}`, { notes, previousNotes });
    const answers = await Promise.all([save('Ann', null), save('Bob', null)]);
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 409]);
    const { notes } = await itemOf(KNOWN);
    expect(answers.find(({ status }) => status === 200).body.notes).toBe(notes);
    expect((await save(notes, null)).status).toBe(200);
    expect((await save('Both', notes)).body.notes).toBe('Both');
  });

  it('follows the dismissal of its findings and its withdrawal, in the audit log too', async () => {
    const [cve, byHand] = ['CVE-2099-8001', 'CVE-2099-8002'];
    await scan('f.test', 400, [[cve, byHand]]);
    await app.post('/api/triage', { cveId: cve, assignee: 'Zoë Park' });
    await app.post('/api/triage', { cveId: byHand, state: 'dismissed' });
    const [{ id }] = await app.findings('f.test');
    const decide = async (state) => {
      await app.post(`/api/findings/${id}`, { state, reason: 'Checked.' });
      const { overdue } = await app.get('/api/triage/stats');
      const item = await itemOf(cve);
      return [item.state, item.overdue, overdue, (await itemOf(byHand)).state];
    };
    expect(await decide('dismissed')).toEqual(['dismissed', false, 0, 'dismissed']);
    expect(await decide('open')).toEqual(['pending', true, 1, 'dismissed']);
    expect(await decide('accepted')).toEqual(['pending', false, 0, 'dismissed']);
    await decide('open');
    await scan('f.test', 1, []);
    await itemOf(cve);

    const found = async (query) => (await app.get(`/api/audit?${query}`)).entries;
    expect((await found(`q=${cve}&actor=system`)).map(({ after, reason }) => [after.state, reason])).toEqual([
      ['resolved', 'Its findings are fixed.'],
      ['pending', 'One of its findings is open.'],
      ['dismissed', 'Its findings are dismissed.'],
    ]);
    expect(await found(`q=${cve}&action=finding`)).toHaveLength(4);
    expect(await found('q=park+zoë')).toMatchObject([{ action: 'triage.add' }]);
  });

  it('does not take a retired host for a fixed one', async () => {
    await scan('e.test', 9, [['CVE-2099-7001']]);
    await app.post('/api/triage', { cveId: 'CVE-2099-7001' });
    await app.post(`/api/assets/${(await app.assets('e.test'))[0].id}/retire`);
    expect(await itemOf('CVE-2099-7001')).toMatchObject({ state: 'pending', openFindings: 0 });
  });
});

describe('SLA policies', () => {
  const deadline = async (host = 'gov.test') => (await app.findings(host))[0];
  const setAsset = async (update: object) =>
    app.post(`/api/assets/${(await app.assets('gov.test'))[0].id}`, update);
  beforeEach(async () => {
    await scan('gov.test', 1, [[KNOWN]]);
    await setAsset({ tags: ['gov'] });
  });

  it('applies a policy to the assets with its tag, and names its rule and assumptions', async () => {
    expect(await app.get('/api/config/sla-policies')).toMatchObject({
      policies: [{ policy: 'tris', tag: null }],
    });
    await scan('c.test', 9, [['CVE-2099-6001']]);
    const other = await deadline('c.test');
    await choose({ policy: 'BOD 26-04', tag: 'Gov' });
    expect(await deadline()).toMatchObject({
      dueAt: daysAgo(1 - 14),
      slaHours: 14 * 24,
      dueRule: expect.stringMatching(
        /^CISA BOD 26-04.*automatable, partial impact: 14 days.*unknown: exposed$/,
      ),
    });
    expect(await deadline('c.test')).toEqual(other);
    await setAsset({ context: { internet_facing: false } });
    expect(await deadline()).toMatchObject({
      dueAt: daysAgo(1 - 60),
      dueRule: expect.not.stringContaining('Assumed'),
    });
  });

  it('takes the earliest of several, and passes it on to the queue', async () => {
    await app.post('/api/triage', { cveId: KNOWN });
    await setAsset({ context: { internet_facing: false } });
    await choose({ policy: 'bod-26-04', tag: 'gov' }, { policy: 'fedramp-rev5' });
    expect(await deadline()).toMatchObject({
      dueAt: daysAgo(1 - 30),
      dueRule: expect.stringMatching(/^FedRAMP/),
    });
    expect((await itemOf(KNOWN)).dueDate).toBe(daysAgo(1 - 30));
  });

  it('gives no date for "next upgrade"', async () => {
    await setAsset({ context: { internet_facing: false } });
    await choose({ policy: 'bod-26-04' });
    await scan('gov.test', 0, [['CVE-2099-8001']]);
    const { findings } = await app.get('/api/findings?cve=CVE-2099-8001');
    expect(findings).toMatchObject([
      { dueAt: null, slaHours: null, dueRule: expect.stringContaining('next upgrade') },
    ]);
  });

  it('withdraws a breach when a late report shows that the fix was in time', async () => {
    await choose({ policy: 'fedramp-rev5' });
    const breaches = async () =>
      (await app.get(`/api/findings/${(await deadline('late.test')).id}`)).breaches;
    await scan('late.test', 100, [['CVE-2099-9001']]);
    expect(await breaches()).toMatchObject([{ dueAt: daysAgo(70) }]);
    await scan('late.test', 80, []);
    expect(await breaches()).toEqual([]);
  });
});

it('keeps running sums that equal the findings, through a merge and an undone import', async () => {
  const [a, b, c] = [['CVE-2099-1001'], ['CVE-2099-1002'], ['CVE-2099-1003']];
  await scan('c.test', 100, [a, b, c]);
  await scan('c.test', 9, [a, b]);
  await scan('d.test', 8, [b, c]);
  await scan('late.test', 100, [a]);
  await scan('late.test', 20, []);
  await scan('retired.test', 9, [a]);
  await app.post(`/api/assets/${(await app.assets('retired.test'))[0].id}/retire`);
  await choose({ policy: 'fedramp-rev5' });
  const [[from], [into]] = [await app.assets('c.test'), await app.assets('d.test')];
  await app.post(`/api/assets/${from.id}/merge`, { into: into.id });
  await app.api.delete('/api/scanner/imports/1');
  for (const { id } of (await app.get('/api/assets?state=all')).assets)
    await app.post(`/api/assets/${id}`, { tags: ['every'] });
  const [kept, counted] = [
    await app.get('/api/metrics/dashboard'),
    await app.get('/api/metrics/dashboard?tag=every'),
  ];
  expect([kept.sla, kept.severityTrends]).toEqual([counted.sla, counted.severityTrends]);
  const { total, findings } = await app.get('/api/findings');
  expect([total, kept.kpis.openFindings, kept.severityTrends.at(-1).high]).toEqual([3, findings.length, 3]);
});
