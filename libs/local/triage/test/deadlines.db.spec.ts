import { Readable } from 'node:stream';
import { AssetsModule } from '@trisage/local/assets';
import { CvesModule } from '@trisage/local/cves';
import { FindingsModule } from '@trisage/local/findings';
import { ImportsModule } from '@trisage/local/imports';
import { MetricsModule } from '@trisage/local/metrics';
import { rank, readRankInput, serverIntel } from '@trisage/local/ranking';
import { localServer } from '@trisage/local/server';
import { TriageModule } from '@trisage/local/triage';
import { cve5Record, daysAgo, kevCatalog, kevEntry, nessusReport } from '@trisage/testing';
import { TestServer } from '@trisage/testing-server';

const [PLAIN, LISTED, LONG_LISTED] = ['CVE-2025-3000', 'CVE-2025-3001', 'CVE-2025-3002'];
const BY_BAND = { ACT: 168, ATTEND: 720, TRACK: 2160, MONITOR: 8760 };
const BY_RATING = { critical: 36, high: 240, medium: 480, low: 960 };
const day = (days) => daysAgo(days).slice(0, 10);

const app = TestServer.use(
  localServer([TriageModule, MetricsModule, CvesModule, ImportsModule, AssetsModule, FindingsModule]),
);

beforeAll(() => {
  const ssvc = { exploitation: 'none', automatable: 'yes', technicalImpact: 'total' };
  // The builder gives three weeks from the listing.
  const entries = [
    kevEntry({ id: LISTED, dateAdded: day(5) }),
    kevEntry({ id: LONG_LISTED, dateAdded: day(100) }),
  ];
  return app.sync({
    'record.json': cve5Record({ id: PLAIN, ssvc }),
    'kev.json': kevCatalog(entries, day(0)),
  });
});
app.resetAfter('each');

const report = (days, items) => nessusReport(daysAgo(days), [{ fqdn: 'web.test', items }]);
const scan = (days, ...items) => app.import(report(days, items));
const choose = (...policies) => app.post('/api/config/sla-policies', { policies });
const setAsset = async (update) => app.post(`/api/assets/${(await app.assets('web.test'))[0].id}`, update);
const finding = async (plugin = 1) =>
  (await app.findings('web.test')).find(({ rule }) => rule === String(plugin));

describe('a custom policy', () => {
  beforeEach(() => scan(2, { plugin: 1, severity: 1 }));

  it('goes by band, and is given back as it was entered', async () => {
    const saved = await choose({ policy: 'custom', hours: BY_BAND });
    expect(saved).toMatchObject({
      policies: [{ policy: 'custom', tag: null, hours: BY_BAND }],
      deadlinesChanged: 1,
      warnings: [],
    });
    expect(await finding()).toMatchObject({
      dueAt: daysAgo(2 - 365),
      slaHours: 8760,
      dueRule: `Custom policy, MONITOR: 8760 hours from when it was found, on ${day(2)}`,
    });
    expect(await choose(...saved.policies)).toMatchObject({ deadlinesChanged: 0 });
  });

  it("goes by the scanner's rating for a tag, and warns while no asset has that", async () => {
    expect(await choose({ policy: 'custom', tag: 'Shop', hours: BY_RATING })).toMatchObject({
      deadlinesChanged: 0,
      warnings: ['No asset has the tag "shop", so its policy covers nothing.'],
    });
    await setAsset({ tags: ['shop'] });
    expect(await finding()).toMatchObject({ dueAt: daysAgo(2 - 40), slaHours: 960 });
    expect((await app.get('/api/config/sla-policies')).warnings).toEqual([]);
  });

  it('warns when the bands undercut it', async () => {
    const { warnings } = await choose(
      { policy: 'tris' },
      { policy: 'custom', hours: { ...BY_BAND, ACT: 24 } },
    );
    expect(warnings).toEqual([expect.stringContaining('no effect on ATTEND, TRACK, MONITOR')]);
  });
});

it.each([
  [{ policy: 'custom' }, 'hours must give'],
  [{ policy: 'custom', hours: { ACT: 1, high: 2, medium: 3, low: 4 } }, 'hours must give'],
  [{ policy: 'custom', hours: { ...BY_BAND, critical: 1 } }, 'hours must give'],
  [{ policy: 'custom', hours: { ...BY_BAND, ACT: 0 } }, 'hours.ACT must be a whole number'],
  [{ policy: 'custom', hours: { ...BY_RATING, low: 96 } }, 'hours.low must not be less'],
  [{ policy: 'tris', hours: BY_BAND }, 'hours goes only with'],
])('refuses the policy %j', async (policy, error) => {
  expect(await app.api.post('/api/config/sla-policies', { policies: [policy] })).toMatchObject({
    status: 400,
    body: { error: expect.stringContaining(`policies[0].${error}`) },
  });
});

it("gives KEV's due dates, and leaves other findings to the bands or to another policy", async () => {
  await scan(
    2,
    { plugin: 1, cves: [LISTED] },
    { plugin: 2, cves: [LONG_LISTED] },
    { plugin: 3, severity: 2 },
  );
  const { available } = await choose({ policy: 'kev' });
  expect(await finding(1)).toMatchObject({ dueAt: `${day(5 - 21)}T23:59:59.999Z` });
  const late = await finding(2);
  expect(late).toMatchObject({
    dueAt: daysAgo(2),
    dueRule: expect.stringContaining(`due on ${day(79)}. It was already overdue`),
  });
  expect((await app.get(`/api/findings/${late.id}`)).breaches).toHaveLength(1);
  expect(await finding(3)).toMatchObject({ dueAt: daysAgo(2 - 180) });
  await choose({ policy: 'kev' }, { policy: 'fedramp-rev5' });
  expect(await finding(3)).toMatchObject({
    dueAt: daysAgo(2 - 90),
    dueRule: expect.stringContaining('(legacy)'),
  });
  expect(available).toContainEqual({
    id: 'fedramp-rev5',
    name: 'FedRAMP Rev 5 (legacy)',
    summary: expect.stringContaining('2027-03-07'),
  });
});

describe('PCI DSS 6.3.3', () => {
  const patch = (plugin, days) => ({
    plugin,
    severity: 4,
    solution: `Upgrade to Gate${plugin} 2.0 or later.`,
    patched: days && day(days).replaceAll('-', '/'),
  });
  const setting = { plugin: 9, severity: 4, solution: 'Restrict access to this port.' };
  const control = async () =>
    (await app.get('/api/metrics/compliance/pci')).controls.find(({ id }) => id === '6.3.3');

  it("counts a deadline from the patch's release, and sets none where there is no patch", async () => {
    await scan(2, patch(1, 25), setting);
    await choose({ policy: 'pci-dss-4' });
    expect(await finding(1)).toMatchObject({
      dueAt: `${day(25 - 30)}T00:00:00.000Z`,
      dueRule: `PCI DSS 4.0.1, rated critical: 30 days from when its patch was released, on ${day(25)}`,
    });
    expect((await finding(9)).dueRule).not.toContain('PCI');
  });

  it('judges critical patches from their release', async () => {
    await scan(10, patch(1, 20), patch(2, 50), patch(3));
    await scan(8);
    expect(await control()).toMatchObject({
      status: 'not_met',
      evidence: [
        {
          passed: 2,
          failed: 1,
          detail: expect.stringContaining('For 1 of them the scanner gave no release date'),
        },
        { check: 'other_patches', status: 'no_data' },
      ],
    });
  });

  it('does not judge what no patch closes', async () => {
    await scan(80, setting, { ...patch(1), severity: 1 });
    await scan(70, setting);
    expect((await app.get('/api/metrics/summary')).metrics.overdueFindings).toBe(1);
    expect(await control()).toMatchObject({
      status: 'met',
      evidence: [{ status: 'no_data' }, { passed: 1, failed: 0 }],
    });
  });
});

describe('a context that was set by mistake', () => {
  const MISTAKE = { internet_facing: true, asset_criticality: 'critical', data_classification: 'restricted' };
  const item = { plugin: 1, severity: 3 };
  const deadline = async (plugin) => {
    const { band, dueAt, dueRule } = await finding(plugin);
    return { band, dueAt, dueRule };
  };

  it('gives the deadlines back when it is withdrawn, also to what was found meanwhile', async () => {
    await scan(2, item);
    const before = await deadline(1);
    await setAsset({ context: MISTAKE });
    expect((await deadline(1)).dueAt < before.dueAt).toBe(true);
    await scan(1, item, { ...item, plugin: 2 });
    await setAsset({ context: null });
    expect(await deadline(1)).toEqual(before);
    expect(Date.parse((await deadline(2)).dueAt) - Date.parse(before.dueAt)).toBe(86_400_000);
  });

  it('does not restart a deadline by being switched off and on', async () => {
    await scan(3);
    await setAsset({ context: MISTAKE });
    await scan(2, item);
    const before = await deadline(1);
    await setAsset({ context: null });
    expect((await deadline(1)).dueAt > before.dueAt).toBe(true);
    await setAsset({ context: MISTAKE });
    expect(await deadline(1)).toEqual(before);
  });
});

it('moves a queued CVE that has no finding, both ways, from when it was queued', async () => {
  const { id, createdAt, slaDueAt } = await app.post('/api/triage', { cveId: PLAIN });
  const dueUnder = async (policy) => {
    await choose(policy);
    return (await app.get(`/api/triage/${id}`)).slaDueAt;
  };
  for (const hours of [1, 9000]) {
    const due = await dueUnder({
      policy: 'custom',
      hours: { ACT: hours, ATTEND: hours, TRACK: hours, MONITOR: hours },
    });
    expect(Date.parse(due) - Date.parse(createdAt)).toBe(hours * 3_600_000);
  }
  expect(Date.parse(await dueUnder({ policy: 'tris' }))).toBeCloseTo(Date.parse(slaDueAt), -4);
});

describe('outside the stored findings', () => {
  const items = [{ plugin: 1, cves: [PLAIN] }];
  beforeEach(async () => {
    await scan(2, ...items);
    await setAsset({ tags: ['gov'] });
    await choose(
      { policy: 'bod-26-04', tag: 'gov' },
      { policy: 'custom', hours: { ...BY_BAND, ACT: 700, ATTEND: 700, TRACK: 700, MONITOR: 700 } },
    );
  });

  it("rank uses a server's policies, for reports and for lists", async () => {
    const read = (name, text) => readRankInput(name, Readable.from([Buffer.from(text)]));
    const inputs = [await read('scan.nessus', report(2, items)), await read('ids.txt', PLAIN)];
    const ranking = await rank(inputs, serverIntel(app.api.url), { now: new Date(), context: {} });
    const ranked = [];
    for await (const page of ranking.pages()) ranked.push(...page);
    const { dueAt, dueRule } = await finding();
    expect(ranked.find(({ asset }) => asset === 'web.test')).toMatchObject({ slaHours: 72, dueAt, dueRule });
    expect(ranked.find(({ asset }) => asset === 'ids.txt')).toMatchObject({ slaHours: 700 });
  });

  it('the enterprise score uses those of its asset, or those for all assets', async () => {
    const path = `/api/config/enterprise-score/${PLAIN}`;
    expect(await app.post(path)).toMatchObject({
      slaHours: 72,
      dueRule: expect.stringContaining('BOD 26-04'),
    });
    expect(await app.post(path, { context: {} })).toMatchObject({ slaHours: 700 });
  });
});
