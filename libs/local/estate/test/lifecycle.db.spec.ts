import { AssetsModule } from '@trisage/local/assets';
import { FindingsModule } from '@trisage/local/findings';
import { ImportsModule } from '@trisage/local/imports';
import { localServer } from '@trisage/local/server';
import { daysAgo, grypeReport, nessusReport, trivyReport } from '@trisage/testing';
import { TestServer } from '@trisage/testing-server';

const app = TestServer.use(localServer([ImportsModule, AssetsModule, FindingsModule]));

const plugins = (...ids) => ids.map((plugin) => ({ plugin }));
const range = (length) => Array.from({ length }, (_, index) => index + 1);
const scan = (days, fqdn, items, { policy, options, ...host } = {}) =>
  app.import(nessusReport(days === null ? null : daysAgo(days), [{ fqdn, items, ...host }], policy), options);
const states = async (asset) =>
  Object.fromEntries((await app.findings(asset)).map(({ rule, state }) => [rule, state]));
const only = async (asset) => {
  const findings = await app.findings(asset);
  expect(findings).toHaveLength(1);
  return findings[0];
};
const hoursAfter = (time, hours) => new Date(Date.parse(time) + hours * 3_600_000).toISOString();

describe('identity', () => {
  it('does not depend on plugin output', async () => {
    await scan(9, 'output.test', [{ plugin: 1, output: 'Uptime: 1 day' }]);
    expect(await scan(8, 'output.test', [{ plugin: 1, output: 'Uptime: 2 days' }])).toMatchObject({
      new: 0,
      unchanged: 1,
    });
    const finding = await only('output.test');
    expect(finding).toMatchObject({ firstSeen: daysAgo(9), lastSeen: daysAgo(8) });
    expect((await app.get(`/api/findings/${finding.id}`)).reports).toMatchObject([
      { evidence: 'Uptime: 2 days' },
    ]);
  });

  it('does not depend on the installed version or the tag', async () => {
    await app.import(trivyReport(daysAgo(9), 'bump/app:1', [{ id: 'CVE-2099-0001', installed: '1.0.0' }]));
    const { id } = await only('bump/app');
    await app.import(trivyReport(daysAgo(8), 'bump/app:2', [{ id: 'CVE-2099-0001', installed: '1.0.1' }]));
    expect(await only('bump/app')).toMatchObject({ id, installedVersion: '1.0.1' });
    expect(await app.assets('bump/app')).toMatchObject([{ kind: 'image', attributes: { tag: '2' } }]);
  });

  it('keeps ports apart, and two rules of one scanner even with the same CVEs', async () => {
    const cves = ['CVE-2099-0001'];
    const items = [
      { plugin: 1, cves },
      { plugin: 2, cves },
      { plugin: 1, cves, port: 8443 },
    ];
    expect(await scan(9, 'rules.test', items)).toMatchObject({ new: 3 });
  });

  it('merges equal CVE sets across scanners and aliases, and no others', async () => {
    await app.import(
      trivyReport(daysAgo(9), 'both/app:1', [{ id: 'CVE-2099-0001' }, { id: 'GHSA-2222-3333-4444' }]),
    );
    const second = await app.import(
      grypeReport(daysAgo(8), 'both/app:1', [
        { id: 'GHSA-cccc-ffff-gggg', related: ['CVE-2099-0001'] },
        { id: 'CVE-2099-0001' },
        { id: 'GHSA-2222-3333-4444' },
        { id: 'GHSA-hhhh-jjjj-mmmm', related: ['CVE-2099-0001', 'CVE-2099-0002'] },
        { id: 'CVE-2099-0001', name: 'other' },
      ]),
    );
    expect(second).toMatchObject({ totalFindings: 5, new: 2, unchanged: 2 });
    const merged = (await app.findings('both/app')).filter(({ scanners }) => scanners.length === 2);
    expect(merged.map(({ cveIds }) => cveIds).sort()).toEqual([[], ['CVE-2099-0001']]);
  });
});

describe('closing', () => {
  it('fixes what a newer report no longer shows, and reopens what returns', async () => {
    await scan(9, 'close.test', plugins(1, 2));
    expect(await scan(8, 'close.test', plugins(1))).toMatchObject({ fixed: 1, unchanged: 1 });
    const fixed = (await app.findings('close.test')).find(({ rule }) => rule === '2');
    expect(fixed).toMatchObject({ state: 'fixed', fixedAt: daysAgo(8), lastSeen: daysAgo(9) });
    expect(await scan(7, 'close.test', plugins(1, 2))).toMatchObject({ new: 0, reopened: 1 });
    expect(await app.get(`/api/findings/${fixed.id}`)).toMatchObject({
      state: 'open',
      fixedAt: null,
      history: [{ type: 'new' }, { type: 'fixed' }, { type: 'reopened' }],
    });
  });

  it.each([
    ['has the same scan time', 9, {}],
    ['is older', 10, {}],
    ['has another policy', 8, { policy: 'Web only' }],
    ['has another scope', 8, { options: { scope: 'lab' } }],
    ['is told to close nothing', 8, { options: { closeMissing: '0' } }],
    ['could not reach the host', 8, { dead: true }],
  ])('closes nothing when the report %s', async (name, days, extra) => {
    const host = `${name.replaceAll(' ', '-')}.test`;
    await scan(9, host, plugins(1));
    expect(await scan(days, host, [], extra)).toMatchObject({ fixed: 0 });
    expect(await states(host)).toEqual({ 1: 'open' });
  });

  it('closes nothing on a host that the report leaves out', async () => {
    await scan(9, 'left-out.test', plugins(1));
    await scan(8, 'another.test', []);
    expect(await states('left-out.test')).toEqual({ 1: 'open' });
  });

  it('closes only what it could see when signing in failed', async () => {
    await scan(9, 'locked.test', [{ plugin: 1, local: true }, { plugin: 2 }], { credentials: 'used' });
    await scan(8, 'locked.test', [], { credentials: 'failed' });
    expect(await states('locked.test')).toEqual({ 1: 'open', 2: 'fixed' });
    expect(await app.assets('locked.test')).toMatchObject([
      { lastScanAt: daysAgo(8), lastCredentialedScanAt: daysAgo(9) },
    ]);
    await scan(7, 'locked.test', [], { credentials: 'used' });
    expect(await states('locked.test')).toEqual({ 1: 'fixed', 2: 'fixed' });
  });

  it('counts no fix between two reports of one time, whichever comes first', async () => {
    await scan(9, 'halves.test', plugins(1));
    await scan(8, 'halves.test', []);
    await scan(8, 'halves.test', plugins(1));
    expect(await app.get(`/api/findings/${(await only('halves.test')).id}`)).toMatchObject({
      state: 'open',
      history: [{ type: 'new' }],
    });
  });

  it('orders reports with no time by their upload', async () => {
    await scan(null, 'undated.test', plugins(1));
    expect(await scan(null, 'undated.test', [])).toMatchObject({ fixed: 1 });
  });

  it('never lets an older report override a newer one', async () => {
    await scan(9, 'late.test', plugins(1, 2));
    await scan(5, 'late.test', [{ plugin: 1, severity: 4 }]);
    const late = await scan(7, 'late.test', [{ plugin: 1, severity: 1 }, ...plugins(2, 3)]);
    expect(late).toMatchObject({ new: 0, fixed: 0, reopened: 0 });
    expect(await states('late.test')).toEqual({ 1: 'open', 2: 'fixed', 3: 'fixed' });
    expect((await app.findings('late.test'))[0]).toMatchObject({
      severity: 'critical',
      lastSeen: daysAgo(5),
    });
  });

  it.each([
    [30, 'open'],
    [31, 'fixed'],
  ])('with another scanner having seen it %i days before, leaves it %s', async (gap, state) => {
    const flaws = [{ id: 'CVE-2099-0001' }];
    await app.import(trivyReport(daysAgo(50), `gap/${gap}:1`, flaws));
    await app.import(grypeReport(daysAgo(40), `gap/${gap}:1`, flaws));
    await app.import(trivyReport(daysAgo(40 - gap), `gap/${gap}:2`, []));
    expect((await only(`gap/${gap}`)).state).toBe(state);
  });

  it('fixes it once both scanners no longer show it', async () => {
    await app.import(trivyReport(daysAgo(9), 'agree/app:1', [{ id: 'CVE-2099-0001' }]));
    await app.import(grypeReport(daysAgo(9), 'agree/app:1', [{ id: 'CVE-2099-0001' }]));
    expect(await app.import(trivyReport(daysAgo(8), 'agree/app:2', []))).toMatchObject({ fixed: 0 });
    expect(await app.import(grypeReport(daysAgo(8), 'agree/app:2', []))).toMatchObject({ fixed: 1 });
  });

  it("keeps an image's finding open while prod has it, whatever main says", async () => {
    const build = (days, scope, flaws) =>
      app.import(trivyReport(daysAgo(days), 'scoped/app:1', flaws), { scope });
    await build(90, 'prod', [{ id: 'CVE-2099-0001' }]);
    await build(9, 'main', [{ id: 'CVE-2099-0001' }]);
    expect(await build(8, 'main', [])).toMatchObject({ fixed: 0 });
    expect(await build(7, 'prod', [])).toMatchObject({ fixed: 1 });
  });

  it.each([
    [39, 20, 20],
    [40, 20, 0],
    [19, 19, 0],
  ])('of %i findings, closing %i holds %i', async (open, closed, held) => {
    const host = `mass-${open}.test`;
    await scan(9, host, plugins(...range(open)));
    expect(await scan(8, host, plugins(...range(open - closed)))).toMatchObject({
      held,
      fixed: closed - held,
    });
  });

  it('makes held closures when they are confirmed, and only once', async () => {
    await scan(9, 'confirm.test', plugins(...range(25)));
    const { importId, warnings } = await scan(8, 'confirm.test', plugins(1, 99));
    expect(warnings).toEqual([expect.stringContaining(`/imports/${importId}/confirm`)]);
    expect((await app.get('/api/findings?asset=confirm.test')).total).toBe(26);
    expect(await app.post(`/api/scanner/imports/${importId}/confirm`)).toMatchObject({
      held: 0,
      fixed: 24,
      warnings: [],
    });
    expect((await app.get('/api/findings?asset=confirm.test')).total).toBe(2);
    expect((await app.api.post(`/api/scanner/imports/${importId}/confirm`)).status).toBe(400);
  });

  it('holds nothing for an image, or when confirmed beforehand', async () => {
    await app.import(
      trivyReport(
        daysAgo(9),
        'rebased/app:1',
        range(25).map((n) => ({ id: `CVE-2099-${1000 + n}` })),
      ),
    );
    expect(await app.import(trivyReport(daysAgo(8), 'rebased/app:2', []))).toMatchObject({
      fixed: 25,
      held: 0,
    });
    await scan(9, 'sure.test', plugins(...range(25)));
    expect(await scan(8, 'sure.test', [], { options: { confirm: '1' } })).toMatchObject({
      fixed: 25,
      held: 0,
    });
  });

  it('previews closures without making them', async () => {
    await scan(9, 'preview.test', plugins(1, 2));
    const before = await app.findings('preview.test');
    expect(await scan(8, 'preview.test', plugins(2, 3), { options: { dryRun: '1' } })).toMatchObject({
      new: 1,
      unchanged: 1,
      fixed: 1,
    });
    expect(await app.findings('preview.test')).toEqual(before);
  });
});

describe('deadlines', () => {
  it("start at the scanner's first-discovered date", async () => {
    const csv = [
      'Plugin,Plugin Name,Severity,IP Address,Protocol,Port,First Discovered,Last Observed',
      '1,Old news,High,203.0.113.9,TCP,443,"Jan 5, 2026 10:00:00 UTC","Mar 5, 2026 10:00:00 UTC"',
    ];
    await app.import(`${csv.join('\n')}\n`);
    expect(await only('203.0.113.9')).toMatchObject({
      firstSeen: '2026-01-05T10:00:00.000Z',
      dueAt: '2026-03-06T10:00:00.000Z',
    });
  });

  it("start a stricter band's clock on entering it", async () => {
    await scan(10, 'stricter.test', [{ plugin: 1, cves: ['CVE-2099-0700'] }]);
    expect(await only('stricter.test')).toMatchObject({
      band: 'TRACK',
      dueAt: hoursAfter(daysAgo(10), 1440),
    });
    const before = new Date().toISOString();
    await app.addToKev('CVE-2099-0700');
    const { band, dueAt, dueRule } = await only('stricter.test');
    expect([band, dueRule]).toEqual(['ACT', expect.stringContaining('72 hours from when it entered ACT')]);
    expect([hoursAfter(before, 72), dueAt, hoursAfter(new Date().toISOString(), 72)].sort()[1]).toBe(dueAt);
  });

  it('never move later, whether the band rises or falls', async () => {
    await scan(59, 'never-later.test', [{ plugin: 1, severity: 3 }]);
    const { dueAt } = await only('never-later.test');
    await scan(2, 'never-later.test', [{ plugin: 1, severity: 4 }]);
    expect(await only('never-later.test')).toMatchObject({ band: 'ATTEND', dueAt });
    await scan(1, 'never-later.test', [{ plugin: 1, severity: 1 }]);
    expect(await only('never-later.test')).toMatchObject({ band: 'MONITOR', dueAt });
  });

  it('are absent while a finding is informational, and the same afterwards', async () => {
    await scan(9, 'spell.test', [{ plugin: 1, severity: 4 }]);
    const { dueAt } = await only('spell.test');
    await scan(8, 'spell.test', [{ plugin: 1, severity: 0 }]);
    expect((await app.get('/api/findings?asset=spell.test&state=all')).findings).toMatchObject([
      { dueAt: null, dueRule: null, slaHours: null },
    ]);
    await scan(7, 'spell.test', [{ plugin: 1, severity: 1 }]);
    expect(await only('spell.test')).toMatchObject({ dueAt });
  });

  it('end with the year 9999', async () => {
    await app.import(trivyReport('9999-12-31T00:00:00Z', 'far/app:1', [{ id: 'CVE-2099-0001' }]));
    expect(await only('far/app')).toMatchObject({ dueAt: '9999-12-31T23:59:59.999Z' });
    await app.get('/api/changes');
  });

  it('start at the upload for a report dated in the year 1, which is how Go writes no time', async () => {
    const { uploadedAt } = await app.import(
      trivyReport('0001-01-01T00:00:00Z', 'zero/app:1', [{ id: 'CVE-2099-0001' }]),
    );
    expect(await only('zero/app')).toMatchObject({ firstSeen: uploadedAt });
  });

  it.each([
    [30, 100],
    [31, 59],
  ])('on reopening after %i days run from %i days ago', async (gap, start) => {
    const host = `relapse-${gap}.test`;
    await scan(100, host, plugins(1));
    await scan(90, host, []);
    await scan(90 - gap, host, plugins(1));
    expect(await only(host)).toMatchObject({
      firstSeen: daysAgo(100),
      dueAt: hoursAfter(daysAgo(start), 1440),
    });
  });
});

describe('deleting an import', () => {
  const remove = async ({ importId }) =>
    expect((await app.api.delete(`/api/scanner/imports/${importId}`)).status).toBe(200);

  it('brings back what it closed or overwrote, and takes away what it brought', async () => {
    await scan(9, 'undo.test', [{ plugin: 1, output: 'right' }, { plugin: 2 }]);
    const snapshot = async () => [
      await Promise.all((await app.findings('undo.test')).map(({ id }) => app.get(`/api/findings/${id}`))),
      await app.assets('undo.test'),
    ];
    const before = await snapshot();
    const mistake = await app.import(
      nessusReport(daysAgo(8), [
        {
          fqdn: 'undo.test',
          ip: '203.0.113.77',
          os: 'Wrong',
          items: [{ plugin: 1, output: 'wrong', severity: 4 }, { plugin: 3 }],
        },
        { fqdn: 'stranger.test', items: plugins(1) },
      ]),
    );
    await remove(mistake);
    expect(await snapshot()).toEqual(before);
    expect(await app.assets('stranger.test')).toEqual([]);
    expect((await app.api.get(`/api/scanner/imports/${mistake.importId}`)).status).toBe(404);
  });

  it('keeps what later imports show, with its decisions', async () => {
    const first = await scan(9, 'middle.test', plugins(1));
    const { id } = await only('middle.test');
    await app.post(`/api/findings/${id}`, { state: 'dismissed', reason: 'Backported.' });
    const second = await scan(8, 'middle.test', []);
    await scan(7, 'middle.test', plugins(1));
    await remove(second);
    await remove(first);
    expect(await app.get(`/api/findings/${id}`)).toMatchObject({
      state: 'dismissed',
      firstSeen: daysAgo(7),
      history: [{ type: 'new' }, { type: 'dismissed' }],
    });
  });
});

describe('retiring and merging', () => {
  const assetId = async (name) => (await app.assets(name))[0].id;

  it('stays retired when its last report is uploaded again', async () => {
    await scan(9, 'again.test', plugins(1));
    await app.post(`/api/assets/${await assetId('again.test')}/retire`);
    expect(await scan(9, 'again.test', plugins(1))).toMatchObject({ new: 0, reopened: 0 });
    expect(await states('again.test')).toEqual({ 1: 'retired' });
  });

  it('returns after the misdated report that it was retired on is deleted', async () => {
    await scan(9, 'misdated.test', plugins(1));
    const { importId } = await scan(-900, 'misdated.test', plugins(1));
    await app.post(`/api/assets/${await assetId('misdated.test')}/retire`);
    await app.api.delete(`/api/scanner/imports/${importId}`);
    expect(await states('misdated.test')).toEqual({ 1: 'retired' });
    expect(await scan(0, 'misdated.test', plugins(1))).toMatchObject({ reopened: 1 });
  });

  it("keeps a person's decision over an exception's, and the earlier deadline", async () => {
    await scan(8, 'kept-half.test', [{ plugin: 77, severity: 1 }]);
    await scan(9, 'other-half.test', [{ plugin: 77, severity: 4 }]);
    const [kept, other] = [await only('kept-half.test'), await only('other-half.test')];
    await app.post(`/api/assets/${kept.assetId}`, { tags: ['halves'] });
    await app.post(`/api/findings/${kept.id}`, { state: 'accepted', reason: 'A lab.', tag: 'halves' });
    await app.post(`/api/findings/${other.id}`, { state: 'dismissed', reason: 'Backported.' });
    await app.post(`/api/assets/${other.assetId}/merge`, { into: kept.assetId });
    expect(await only('kept-half.test')).toMatchObject({
      decision: { reason: 'Backported.' },
      dueAt: other.dueAt,
    });
  });
});
