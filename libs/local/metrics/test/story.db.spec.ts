// Sixty days on two hosts. Every expected figure is worked out by hand, in the comments.
import { AssetsModule } from '@trisage/local/assets';
import { FindingsModule } from '@trisage/local/findings';
import { ImportsModule } from '@trisage/local/imports';
import { MetricsModule } from '@trisage/local/metrics';
import { localServer } from '@trisage/local/server';
import { TriageModule } from '@trisage/local/triage';
import { WebhooksModule } from '@trisage/local/webhooks';
import { Clock } from '@trisage/server/platform';
import {
  cve5Record,
  epssCsv,
  eventually,
  kevCatalog,
  kevEntry,
  nessusReport,
  Receiver,
  scenario,
} from '@trisage/testing';
import { TestServer } from '@trisage/testing-server';

const [A, B] = ['CVE-2025-1001', 'CVE-2025-1002'];
const FLAWS = {
  A: { plugin: 1, severity: 4, cves: [A], solution: 'Upgrade Gate to 2.0.' }, // critical, in KEV: ACT, 3 days
  B: { plugin: 2, severity: 3, cves: [B], solution: 'Upgrade Relay to 5.1.' }, // high: ATTEND, 14 days, until KEV lists it
  C: { plugin: 3, severity: 2 }, // medium: MONITOR, 180 days
  D: { plugin: 4, severity: 1 }, // low: MONITOR, 180 days
};

/** Day 0 is 1 March, and everything happens at noon. */
const noon = (day: number) => new Date(Date.parse('2026-03-01T12:00:00Z') + day * 86_400_000).toISOString();
const date = (day: number) => noon(day).slice(0, 10);

let today = 0;
class StoryClock extends Clock {
  override now() {
    return new Date(noon(today));
  }
}

const app = TestServer.use(
  localServer([MetricsModule, TriageModule, WebhooksModule, ImportsModule, AssetsModule, FindingsModule]),
  { clock: new StoryClock() },
);
const { api } = app;
const step = scenario();
let receiver: Receiver;

async function ok(answer: Promise<{ status: number; body: unknown }>) {
  const { status, body } = await answer;
  expect([status, status === 200 ? null : body]).toEqual([200, null]);
  return body;
}
const get = (path: string) => ok(api.get(path));
const post = (path: string, json?: unknown) => ok(api.post(path, json));

function sync(kev: Record<string, number>) {
  const entries = Object.entries(kev).map(([id, day]) => kevEntry({ id, dateAdded: date(day) }));
  return app.sync({
    'kev.json': kevCatalog(entries, date(today)),
    'epss.csv': epssCsv(date(today), { [A]: 0.9, [B]: 0.02 }),
    ...Object.fromEntries([A, B].map((id) => [`${id}.json`, cve5Record({ id, published: '2025-06-01' })])),
  });
}

function scan(web: string, db: string, options: Record<string, string> = {}) {
  const items = (names: string) => [...names].map((name) => FLAWS[name]);
  const report = nessusReport(noon(today), [
    { fqdn: 'web.example.com', credentials: 'used', items: items(web) },
    { fqdn: 'db.example.com', items: items(db) },
  ]);
  return ok(api.upload('/api/scanner/import', 'weekly.nessus', report, options));
}

async function finding(host: string, flaw: string) {
  const { findings } = await get(`/api/findings?state=all&asset=${host}.example.com`);
  return findings.find(({ rule }) => rule === String(FLAWS[flaw].plugin));
}

const item = async (cve: string) => (await get(`/api/triage?cve=${cve}`)).items[0];
/** Webhooks tell only of findings that are still open, so the story waits for them before it fixes one. */
const told = (count: number) => eventually(() => expect(receiver.at('/story')).toHaveLength(count));
const kpis = async () => (await get('/api/metrics/summary')).metrics;
const verdicts = ({ controls }) => Object.fromEntries(controls.map(({ id, status }) => [id, status]));
const counts = ({ controls }) =>
  Object.fromEntries(
    controls.flatMap(({ evidence }) =>
      evidence.map(({ check, passed, failed }) => [check, [passed, failed]]),
    ),
  );

beforeAll(async () => {
  await sync({ [A]: -30 });
  receiver = await Receiver.start();
  const events = ['triage.state_change', 'cve.new_critical', 'finding.entered_act', 'sla.breached'];
  await post('/api/webhooks', { type: 'generic', url: receiver.url('/story'), events });
});

afterAll(() => receiver.stop());

step('has no rate and no verdict before the first scan', async () => {
  expect(await kpis()).toMatchObject({
    totalCVEs: 0,
    slaComplianceRate: null,
    burndownVelocity: null,
    avgTimeToRemediate: null,
  });
  const { frameworks } = await get('/api/metrics/compliance');
  expect(frameworks.map(({ id }) => id)).toEqual(['PCI-DSS', 'SOC2', 'HIPAA', 'NIST', 'ISO-27001']);
  for (const { id, controls } of frameworks) {
    expect((await get(`/api/metrics/compliance/${id}`)).summary).toEqual({
      met: 0,
      notMet: 0,
      noData: controls.length,
    });
  }
});

step('day 0: finds six flaws', async () => {
  const inventory =
    'host,owner,tags\nweb.example.com,Web,pci\ndb.example.com,Data,pci\nvault.example.com,Data,\n';
  await ok(api.upload('/api/assets/import', 'assets.csv', inventory));
  await scan('ABC', 'ACD');
  expect(await get('/api/metrics/summary')).toMatchObject({
    timestamp: noon(0),
    metrics: {
      totalCVEs: 2,
      openFindings: 6,
      criticalCount: 2,
      highCount: 1,
      mediumCount: 2,
      lowCount: 1,
      kevFindings: 2,
      slaComplianceRate: null,
      burndownVelocity: 0,
    },
    distribution: { ACT: 2, ATTEND: 1, TRACK: 0, MONITOR: 3 },
  });
  expect((await get('/api/metrics/heatmap')).assets).toMatchObject([
    { name: 'web.example.com', criticalCount: 1, highCount: 1, openFindings: 3 },
    {
      name: 'db.example.com',
      criticalCount: 1,
      highCount: 0,
      recommendedActions: [expect.stringMatching(/Gate/), expect.stringMatching(/No fix is known for 2/)],
    },
  ]);
});

step('days 1 and 2: triages the import, and fixes A in time', async () => {
  today = 1;
  expect((await post('/api/scanner/imports/1/triage')).items).toMatchObject([
    { cveId: A, state: 'pending', priority: 'ACT', dueDate: noon(3), openFindings: 2 },
    { cveId: B, state: 'pending', priority: 'ATTEND', dueDate: noon(14), openFindings: 1 },
  ]);
  await post(`/api/triage/${(await item(A)).id}`, { state: 'in_progress' });
  expect((await get('/api/metrics/dashboard')).sla).toMatchObject({ dueSoon: 2, overdue: 0 });

  await told(2);

  today = 2;
  await scan('BC', 'CD');
  expect(await item(A)).toMatchObject({ state: 'resolved', resolvedAt: noon(2) });
  // Two fixes of two days each, both in time; 2 / 30 a day.
  expect(await kpis()).toMatchObject({
    totalCVEs: 1,
    slaComplianceRate: 1,
    avgTimeToRemediate: 2,
    burndownVelocity: 0.0667,
  });
});

step('day 5: accepts one risk until day 50, and dismisses a false positive', async () => {
  today = 5;
  await post(`/api/findings/${(await finding('db', 'C')).id}`, {
    state: 'accepted',
    reason: 'Isolated.',
    expiresAt: noon(50),
  });
  await post(`/api/findings/${(await finding('db', 'D')).id}`, {
    state: 'dismissed',
    reason: 'Not installed.',
  });
  expect(await kpis()).toMatchObject({ openFindings: 2, acceptedFindings: 1, lowCount: 0 });
});

step('days 10 to 20: KEV lists B, which misses its new deadline and is fixed late', async () => {
  today = 10;
  await sync({ [A]: -30, [B]: 10 });
  expect(await item(B)).toMatchObject({ priority: 'ACT', dueDate: noon(13), overdue: false });

  today = 14;
  // Two met and one missed.
  expect(await kpis()).toMatchObject({ overdueFindings: 1, slaComplianceRate: 0.6667 });
  expect(await get('/api/triage/stats')).toMatchObject({ total: 2, pending: 1, resolved: 1, overdue: 1 });
  await told(5);

  today = 20;
  await scan('C', 'CD');
  // (2 + 2 + 20) / 3 days.
  expect(await kpis()).toMatchObject({
    overdueFindings: 0,
    slaComplianceRate: 0.6667,
    avgTimeToRemediate: 8,
  });
});

const playToDay55 = step(
  'days 40 to 55: A returns and is fixed again, C is fixed, and B returns',
  async () => {
    today = 40;
    await scan('AC', 'CD');
    // It was gone for 38 days, so it has a new deadline.
    expect(await item(A)).toMatchObject({ state: 'pending', dueDate: noon(43), resolvedAt: null });
    await told(8);
    today = 42;
    await scan('', 'CD');
    expect((await item(A)).state).toBe('resolved');
    today = 55;
    await scan('B', 'CD');
    expect(await item(B)).toMatchObject({ state: 'pending', dueDate: noon(58) });
  },
);

describe('day 60', () => {
  let sent;
  beforeAll(async () => {
    await playToDay55();
    today = 60;
    await sync({ [A]: -30, [B]: 10 });
    await told(12);
    sent = receiver.at('/story');
  });
  afterEach(() => (today = 60));

  // Open: B on web, overdue; C on db, whose acceptance ran out. Fixed: A on web and db in 2 days each, C on web in 42.
  // Met: those three. Missed: B, twice. Fixes on days 31 to 60: A and C on web.
  const expected = {
    totalCVEs: 1,
    openFindings: 2,
    criticalCount: 0,
    highCount: 1,
    mediumCount: 1,
    lowCount: 0,
    infoCount: 0,
    kevFindings: 1,
    overdueFindings: 1,
    fixedFindings: 3,
    acceptedFindings: 0,
    slaComplianceRate: 0.6, // 3 / 5
    avgTimeToRemediate: 15.3333, // 46 / 3
    burndownVelocity: 0.0667, // 2 / 30
  };

  it('sums up', async () => {
    const dashboard = await get('/api/metrics/dashboard');
    expect(dashboard.kpis).toEqual(expected);
    expect(dashboard.topRisks.map(({ asset, rule }) => [asset, rule])).toEqual([
      ['web.example.com', '2'],
      ['db.example.com', '3'],
    ]);
    expect(dashboard.sla.byBand[0]).toMatchObject({
      band: 'ACT',
      open: 1,
      met: 2,
      missed: 2,
      complianceRate: 0.5,
    });
    expect(dashboard.severityTrends).toHaveLength(30);
    expect(dashboard.severityTrends[40 - 31]).toEqual({
      date: date(40),
      critical: 1,
      high: 0,
      medium: 1,
      low: 0,
      info: 0,
    });
  });

  it('gives the same figures from the findings as from the running sums', async () => {
    expect((await get('/api/metrics/summary?tag=pci')).metrics).toEqual(expected);
    // On db: A fixed in time, and C open.
    expect((await get('/api/metrics/summary?owner=data')).metrics).toMatchObject({
      totalCVEs: 0,
      openFindings: 1,
      slaComplianceRate: 1,
      avgTimeToRemediate: 2,
    });
  });

  it('burns down day by day', async () => {
    // Five were found, since the false positive does not count. From each day on: resolved, reopened, accepted, open.
    const steps = [
      [0, 0, 0, 0, 5],
      [2, 2, 0, 0, 3],
      [5, 2, 0, 1, 2],
      [20, 3, 0, 1, 1],
      [40, 3, 1, 1, 2],
      [42, 5, 1, 1, 0],
      [50, 5, 1, 0, 1],
      [55, 5, 2, 0, 2],
    ];
    const days = Array.from({ length: 61 }, (_, day) => {
      const [, resolved, reopened, accepted, open] = steps.findLast(([from]) => from <= day);
      return {
        date: date(day),
        critical: 2,
        high: 1,
        medium: 2,
        low: 0,
        total: 5,
        resolved,
        reopened,
        accepted,
        open,
      };
    });
    expect((await get(`/api/metrics/burndown?from=${date(0)}`)).days).toMatchObject(days);
    expect((await get('/api/metrics/burndown')).days).toMatchObject(days.slice(31));
  });

  it('gives evidence for the whole period', async () => {
    const pci = await get('/api/metrics/compliance/pci');
    expect(verdicts(pci)).toEqual({
      '6.3.1': 'met',
      '6.3.3': 'not_met',
      '11.3.1': 'not_met',
      '11.3.2': 'no_data',
    });
    // Passed and failed. B counts once, as one finding. The vault was never scanned, and db never signed in to.
    expect(counts(pci)).toEqual({
      ranking: [5, 0],
      critical_in_30_days: [2, 0],
      other_patches: [0, 1],
      internal_scans: [2, 1],
      authenticated_scans: [1, 1],
      severe_deadlines: [2, 1],
      vendor_scans: [0, 0],
      vendor_results: [0, 0],
    });
    expect(pci).toMatchObject({
      unscannedAssets: { total: 1, assets: [{ name: 'vault.example.com', lastScanAt: null }] },
      authenticatedCoverage: { hosts: 2, authenticated: 1, rate: 0.5 },
      exceptions: { total: 1, findings: [{ state: 'dismissed', reason: 'Not installed.' }] },
    });
    expect(verdicts(await get('/api/metrics/compliance/soc%202?tag=pci'))).toEqual({
      'CC7.1': 'met',
      'CC8.1': 'not_met',
    });
  });

  it('gives evidence as it stood then', async () => {
    const between = (from: number, to: number) =>
      get(`/api/metrics/compliance/NIST?tag=pci&from=${date(from)}&to=${date(to)}`);
    // Up to day 9, A was fixed in time on both hosts, and B was not yet due.
    const early = await between(0, 9);
    expect([verdicts(early), counts(early).deadlines]).toEqual([{ 'RA-5': 'met', 'SI-2': 'met' }, [2, 0]]);
    expect(early.exceptions.findings.map(({ state }) => state).sort()).toEqual(['accepted', 'dismissed']);
    expect((await between(0, 4)).exceptions.total).toBe(0);
    // Days 15 to 19 had no scan, and B was overdue throughout.
    const late = await between(15, 19);
    expect([counts(late).deadlines, late.unscannedAssets.total]).toEqual([[0, 1], 2]);
    // On days 25 to 45 B was gone, and A and C on web were fixed in time.
    expect(counts(await between(25, 45)).deadlines).toEqual([2, 0]);
  });

  it('has logged each breach and each change of state once', async () => {
    expect(
      await app.platform.database.query('SELECT due_at, recorded_at FROM sla_breach ORDER BY id'),
    ).toEqual([
      { due_at: noon(13), recorded_at: noon(14) },
      { due_at: noon(58), recorded_at: noon(60) },
    ]);
    const { history } = await get(`/api/triage/${(await item(A)).id}`);
    expect(history.map(({ at, actor, after }) => [at, actor, after])).toEqual([
      [noon(1), 'local user', 'pending'],
      [noon(1), 'local user', 'in_progress'],
      [noon(2), 'system', 'resolved'],
      [noon(40), 'system', 'pending'],
      [noon(42), 'system', 'resolved'],
    ]);
  });

  it('has sent each webhook once', () => {
    const bodies = sent.map(({ body }) => JSON.parse(body));
    const dataOf = (kind: string) => bodies.filter(({ event }) => event === kind).map(({ data }) => data);
    const named = ({ findings }) =>
      findings.map(({ worstCve, asset }) => `${worstCve} on ${asset.split('.')[0]}`).sort();
    expect(dataOf('finding.entered_act').map(named)).toEqual([
      [`${A} on db`, `${A} on web`], // day 0
      [`${B} on web`], // day 10
      [`${A} on web`], // day 40
      [`${B} on web`], // day 55
    ]);
    expect(dataOf('sla.breached').map(({ findings }) => findings.map(({ dueAt }) => dueAt))).toEqual([
      [noon(13)],
      [noon(58)],
    ]);
    expect(
      dataOf('triage.state_change')
        .map(({ at, cveId, state }) => [at, cveId, state])
        .sort(),
    ).toEqual([
      [noon(1), A, 'in_progress'],
      [noon(2), A, 'resolved'],
      [noon(20), B, 'resolved'],
      [noon(40), A, 'pending'],
      [noon(42), A, 'resolved'],
      [noon(55), B, 'pending'],
    ]);
  });

  it(
    'keeps the breaches under a milder policy',
    app.isolated(async () => {
      await post('/api/config/sla-policies', { policies: [{ policy: 'FedRAMP' }] });
      const b = await get(`/api/findings/${(await finding('web', 'B')).id}`);
      expect(b).toMatchObject({ dueAt: noon(55 + 30), breaches: [{ dueAt: noon(13) }, { dueAt: noon(58) }] });
      expect((await finding('db', 'A')).dueAt).toBe(noon(3));
      expect(await kpis()).toEqual({ ...expected, overdueFindings: 0 });
    }),
  );

  it(
    "counts an approved vendor's scan only when it is marked as one",
    app.isolated(async () => {
      const vendor = async () =>
        (await get('/api/metrics/compliance/PCI-DSS?tag=pci')).controls.at(-1).status;
      const options = { approvedVendor: '1', scope: 'external' };
      expect(await scan('C', '', options)).toMatchObject({ approvedVendor: true });
      expect(await vendor()).toBe('not_met');
      today = 61;
      await scan('', 'D', options);
      expect(await vendor()).toBe('met');
    }),
  );
});

it.each([
  ['compliance/GDPR', 'framework'],
  ['compliance/SOC2?from=2026-04-02&to=2026-04-01', 'from'],
  ['burndown?from=2020-01-01', 'from'],
  ['burndown?to=soon', 'to'],
  ['summary?band=URGENT', 'band'],
])('refuses %s', async (path, field) => {
  expect(await api.get(`/api/metrics/${path}`)).toMatchObject({ status: 400, body: { field } });
});
