import { AssetsModule } from '@trisage/local/assets';
import { FindingsModule } from '@trisage/local/findings';
import { ImportsModule } from '@trisage/local/imports';
import { MetricsModule } from '@trisage/local/metrics';
import { localServer } from '@trisage/local/server';
import { Clock } from '@trisage/server/platform';
import { nessusReport, trivyReport } from '@trisage/testing';
import { TestServer } from '@trisage/testing-server';
import fc from 'fast-check';

const DAY = 86_400_000;
let time = Date.parse('2026-03-01T12:00:00Z');
const inDays = (days) => new Date(time + days * DAY).toISOString();
const clock = Object.assign(new Clock(), { now: () => new Date(time) });
const app = TestServer.use(localServer([ImportsModule, AssetsModule, FindingsModule, MetricsModule]), {
  clock,
});

/** More than are loaded in one batch. */
const HOSTS = 56;
const range = (length) => Array.from({ length }, (_, at) => at);
const rows = (text) => app.platform.database.query(text);
const reportOf = (hosts, pick) =>
  nessusReport(
    inDays(0),
    hosts.map((host) => ({
      fqdn: `h${host}.test`,
      credentials: 'used',
      items: range(6)
        .filter((rule) => (rule + host + pick) % 4 !== 0)
        .map((rule) => ({
          plugin: 100 + rule,
          severity: 1 + (rule % 4),
          cves: [`CVE-2024-10${10 + rule}`],
          title: `Acme Gate${rule % 2} < 2.${rule} Multiple Vulnerabilities`,
          solution: `Upgrade to Acme Gate${rule % 2} version 2.${rule} or later.`,
        })),
    })),
  );

async function oneOf(from, pick) {
  const found = await rows(`SELECT id FROM ${from} ORDER BY id`);
  return found[pick % found.length].id;
}
const editFinding = async (pick, body) =>
  app.post(`/api/findings/${await oneOf(`finding WHERE state = 'open'`, pick)}`, body);
const someAsset = (pick) => oneOf('asset WHERE NOT retired', pick);

const CHANGES = {
  rescan: (pick) => app.import(reportOf(range(HOSTS), pick)),
  vendorScan: (pick) => app.import(reportOf([pick % HOSTS], pick), { approvedVendor: '1' }),
  async undo(pick) {
    const id = await oneOf('scan_import WHERE id > 1', pick);
    expect((await app.api.delete(`/api/scanner/imports/${id}`)).status).toBe(200);
  },
  assign: (pick) => editFinding(pick, { assignee: 'Ann', ticket: 'SEC-1' }),
  accept: (pick) => editFinding(pick, { state: 'accepted', reason: 'Isolated', expiresAt: inDays(20) }),
  dismiss: (pick) => editFinding(pick, { state: 'dismissed', reason: 'Not installed' }),
  own: async (pick) =>
    app.post(`/api/assets/${await someAsset(pick)}`, {
      owner: 'ann',
      tags: ['pci'],
      context: { internet_facing: true },
    }),
  retire: async (pick) => app.post(`/api/assets/${await someAsset(pick)}/retire`, {}),
  merge: async (pick) =>
    app.post(`/api/assets/${await someAsset(pick)}/merge`, { into: await someAsset(pick + 1) }),
};

const PAGES = [
  'assets?state=all',
  'metrics/heatmap',
  'metrics/compliance/PCI-DSS',
  'metrics/compliance/NIST?tag=pci',
  ...['fixes?', 'changes?', 'changes?limit=3&', 'metrics/dashboard?band=MONITOR&'].flatMap((path) =>
    ['', 'owner=ann', 'tag=pci'].map((filter) => path + filter),
  ),
];
const pagesOf = async (server) =>
  Object.fromEntries(await Promise.all(PAGES.map(async (path) => [path, await server.get(`/api/${path}`)])));

beforeAll(async () => {
  for (const pick of [0, 1]) {
    time += 7 * DAY;
    await CHANGES.rescan(pick);
  }
});

it.each([1, 2])("answers as a new server does, after each of another's changes (seed %i)", async (seed) => {
  const names = Object.keys(CHANGES);
  const [order] = fc.sample(fc.shuffledSubarray(names, { minLength: names.length }), { seed, numRuns: 1 });
  const picks = fc.sample(fc.noBias(fc.nat(999)), { seed, numRuns: names.length });
  const kept = await app.replica();
  try {
    await pagesOf(kept);
    for (const [at, name] of order.entries()) {
      time += (1 + (picks[at] % 9)) * DAY;
      await CHANGES[name](picks[at]);
      await app.restart();
      expect([name, await pagesOf(app)]).toEqual([name, await pagesOf(kept)]);
    }
  } finally {
    await kept.close();
  }
});

it('notices a change that the log of commits no longer reaches', async () => {
  const before = await app.get('/api/fixes');
  await CHANGES.dismiss(0);
  await rows('DELETE FROM ledger_log');
  const closed = ({ fixes }) => fixes.flatMap(({ findingIds }) => findingIds).length;
  expect(closed(await app.get('/api/fixes'))).toBe(closed(before) - 1);
});

it.each(['', 'owner=ann', 'tag=pci'])('gives the fixes that are planned afresh, for "%s"', async (filter) => {
  // Every title has this word, and a search is not answered from memory.
  const afresh = await app.get(`/api/fixes?q=acme&${filter}`);
  expect(afresh.total).toBeGreaterThan(0);
  expect(await app.get(`/api/fixes?${filter}`)).toEqual(afresh);
});

it.each([10, 30, 400])('pages through the changes of %i days as one list has them', async (days) => {
  const path = `/api/changes?since=${inDays(-days)}`;
  const { total, changes } = await app.get(`${path}&limit=1000`);
  expect([total > 0, changes.length]).toEqual([true, total]);
  for (const offset of [0, 2, 30, total - 2])
    expect((await app.get(`${path}&limit=4&offset=${offset}`)).changes).toEqual(
      changes.slice(offset, offset + 4),
    );
});

it.each([-40, -5, 0, 100])('counts the findings that are due within %i days', async (days) => {
  for (const band of ['', 'band=MONITOR']) {
    const { total, findings } = await app.get(`/api/findings?limit=1000&dueBefore=${inDays(days)}&${band}`);
    const open = await app.get(`/api/findings?limit=1000&${band}`);
    const due = open.findings.filter(({ dueAt }) => dueAt < inDays(days));
    expect([total, findings]).toEqual([due.length, due]);
  }
});

const evidenceFor = async (tag) => {
  const { totalAssets, controls } = await app.get(`/api/metrics/compliance/PCI-DSS?tag=${tag}`);
  const checks = controls.flatMap(({ evidence }) => evidence);
  return { totalAssets, ...Object.fromEntries(checks.map(({ check, passed }) => [check, passed])) };
};

async function tagged(name, tag) {
  const [{ id }] = await app.assets(name);
  await app.post(`/api/assets/${id}`, { tags: [tag] });
  return id;
}

it('counts no fix for a finding that came back, and was then retired', async () => {
  const scan = (...plugins) => {
    time += DAY;
    const items = plugins.map((plugin) => ({ plugin, severity: 4, solution: 'Upgrade to Gate 2.0.' }));
    return app.import(nessusReport(inDays(0), [{ fqdn: 'relapse.test', items }]));
  };
  await scan(1, 2);
  const id = await tagged('relapse.test', 'relapse');
  await scan(2);
  expect(await evidenceFor('relapse')).toMatchObject({ severe_deadlines: 1, critical_in_30_days: 1 });
  await scan(1, 2);
  await app.post(`/api/assets/${id}/retire`, {});
  expect(await evidenceFor('relapse')).toMatchObject({ severe_deadlines: 0, critical_in_30_days: 0 });
});

it('keeps an image in the evidence when only one of its lines is retired', async () => {
  for (const line of ['alpine', 'slim'])
    await app.import(trivyReport(inDays(-1), `shop/cart:1.0-${line}`, [{ id: 'CVE-2024-1010' }]));
  const id = await tagged('shop/cart', 'cart');
  await app.post(`/api/assets/${id}/lines/retire`, { line: 'slim' });
  expect(await evidenceFor('cart')).toMatchObject({ totalAssets: 1 });
  await app.post(`/api/assets/${id}/retire`, {});
  expect(await evidenceFor('cart')).toMatchObject({ totalAssets: 0 });
});

it('never shows a part of an import', async () => {
  const open = async () =>
    (await app.get('/api/assets?limit=1000')).assets.reduce((sum, one) => sum + one.openFindings, 0);
  const seen = new Set([await open()]);
  let isDone = false;
  const importing = app.import(reportOf(range(3 * HOSTS), 2)).finally(() => (isDone = true));
  await Promise.all(
    range(3).map(async () => {
      while (!isDone) seen.add(await open());
    }),
  );
  await importing;
  expect(seen.add(await open()).size).toBe(2);
});
