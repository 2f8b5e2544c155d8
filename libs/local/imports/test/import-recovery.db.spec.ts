import { daysAgo, grypeReport, LocalAppDriver, nessusReport, trivyReport } from '@trisage/testing';
import { Platform, Settings } from '@trisage/server/platform';

let app;
beforeEach(async () => (app = await LocalAppDriver.start()));
afterEach(() => app.stop());

const TABLES = [
  'scan_import_row',
  'asset_row',
  'asset_event_row',
  'observation_row',
  'finding_row',
  'finding_change_row',
  'flaw',
];

async function withDatabase(work) {
  const platform = await Platform.open(new Settings(app.database.env));
  try {
    return await work(
      async (from) => (await platform.database.query(`SELECT count(*) FROM ${from}`))[0].count,
    );
  } finally {
    await platform.close();
  }
}

it('shows nothing of an import that was killed half way, and takes it again', async () => {
  const items = Array.from({ length: 50 }, (_, index) => ({ plugin: index + 1 }));
  const hosts = Array.from({ length: 200 }, (_, index) => ({ fqdn: `host-${index}.test`, items }));
  const report = nessusReport(daysAgo(8), hosts);
  await app.import(nessusReport(daysAgo(9), [{ fqdn: 'host-0.test', items: [{ plugin: 99 }] }]));
  const before = await app.get('/api/findings?state=all');

  let outcome;
  const upload = app.import(report).then(
    () => (outcome = 'stored'),
    () => (outcome = 'cut off'),
  );
  await withDatabase(async (count) => {
    while (!outcome && (await count('finding_row')) < 500);
    await app.restart('SIGKILL');
  });
  await upload;

  expect(outcome).toBe('cut off');
  expect(await app.get('/api/findings?state=all')).toEqual(before);
  expect(await app.import(report)).toMatchObject({ importId: 2, new: 10_000, fixed: 1 });
  expect(await withDatabase((count) => count('finding_row'))).toBe(10_001);
});

it('leaves nothing once every import is deleted', async () => {
  const host = (plugin) => ({ fqdn: 'twice.test', items: [{ plugin }] });
  const imports = [];
  for (const report of [
    nessusReport(daysAgo(9), [host(1), host(2)]),
    nessusReport(null, [host(1)]),
    nessusReport(null, [host(1)]),
    trivyReport(daysAgo(8), 'joined/app:1', [{ id: 'GHSA-2222-3333-4444' }]),
    trivyReport(daysAgo(7), 'joined/app:1', [{ id: 'CVE-2099-0001' }]),
    // Late, and shows that the two before it are one finding.
    grypeReport(daysAgo(9), 'joined/app:1', [{ id: 'GHSA-2222-3333-4444', related: ['CVE-2099-0001'] }]),
  ])
    imports.push(await app.import(report));
  expect(await app.findings('joined/app')).toHaveLength(1);
  await app.post(`/api/assets/${(await app.assets('twice.test'))[0].id}/retire`);

  for (const { importId } of imports)
    expect((await app.api.delete(`/api/scanner/imports/${importId}`)).status).toBe(200);
  await withDatabase(async (count) => {
    for (const table of TABLES) expect([table, await count(table)]).toEqual([table, 0]);
  });
});

it('takes text that the database cannot hold as it is', async () => {
  const odd = 'a\u0000b\ud800';
  const report = trivyReport(daysAgo(9), `odd/${odd}:1`, [{ id: `ODD-${odd}`, name: odd, fixed: odd }]);
  expect(await app.import(report)).toMatchObject({ new: 1 });
  expect(await app.import(report)).toMatchObject({ new: 0, unchanged: 1 });
  expect((await app.get('/api/findings')).total).toBe(1);
});
