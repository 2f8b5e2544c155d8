import { CvesModule } from '@trisage/local/cves';
import { FindingsModule } from '@trisage/local/findings';
import { ImportsModule } from '@trisage/local/imports';
import { localServer } from '@trisage/local/server';
import { Clock } from '@trisage/server/platform';
import { daysAgo, epssCsv, eventually, nessusReport, trivyReport } from '@trisage/testing';
import { TestServer } from '@trisage/testing-server';

// Every step uses up a turn, however fast the machine is.
const clock = Object.assign(new Clock(), { elapsedMs: () => performance.now() * 1e6 });
const app = TestServer.use(localServer([ImportsModule, FindingsModule, CvesModule]), { clock });
const rows = (text) => app.platform.database.query(text);
const scan = (days, ...hosts) =>
  app.import(
    nessusReport(
      daysAgo(days),
      hosts.map((host) => ({ credentials: 'used', ...host })),
    ),
  );

it('reopens a finding whatever letters its rule has', async () => {
  const rules = ['Größe', 'clé'].map((plugin) => ({ plugin }));
  for (const [days, items] of [
    [30, rules],
    [20, []],
  ])
    await scan(days, { fqdn: 'letters.test', items: [{ plugin: 1 }, ...items] });
  expect(await scan(10, { fqdn: 'letters.test', items: [{ plugin: 1 }, ...rules] })).toMatchObject({
    new: 0,
    unchanged: 1,
    reopened: 2,
  });
});

it('takes up a CVE that an advisory has gained, from the same report', async () => {
  const id = 'GHSA-2222-3333-4444';
  const upload = (days) =>
    app.import(trivyReport(daysAgo(days), 'gained:1', [{ id, name: 'lib', fixed: '2' }]));
  await rows(
    `INSERT INTO advisory_name (name, advisory, modified_at, cve_ids) VALUES ('${id}', '${id}', '1', '{CVE-2024-1111}')`,
  );
  await upload(30);
  await rows(`UPDATE advisory_name SET cve_ids = '{CVE-2024-1111,CVE-2024-2222}'`);
  await upload(20);
  expect(await app.findings('gained')).toMatchObject([{ cveIds: ['CVE-2024-1111', 'CVE-2024-2222'] }]);
});

it('after a sync, rewrites only the open findings of the CVEs that changed', async () => {
  const [moved, still] = ['CVE-2024-3001', 'CVE-2024-3002'];
  const items = [moved, still, moved].map((cve, at) => ({ plugin: 31 + at, cves: [cve] }));
  const sync = (day, score) => app.sync({ 'epss.csv': epssCsv(day, { [moved]: score, [still]: 0.01 }) }, day);
  const versions = async () => {
    await app.findings('epss.test');
    return rows(`SELECT born, score FROM finding WHERE asset_name = 'epss.test' ORDER BY rule`);
  };
  await sync('2026-08-20', 0.01);
  await scan(30, { fqdn: 'epss.test', items });
  await scan(20, { fqdn: 'epss.test', items: items.slice(0, 2) });
  const before = await versions();
  await sync('2026-08-21', 0.9);
  await eventually(async () => expect((await versions())[0].score).toBeGreaterThan(before[0].score));
  expect((await versions()).slice(1)).toEqual(before.slice(1));
});

it('keeps the score that a mark gives while an import runs, and logs its rise once', async () => {
  const cve = 'CVE-2024-7777';
  const filler = Array.from({ length: 40 }, (_, at) => ({ plugin: 1_000 + at, severity: 0 }));
  const marked = (fqdn, output) => ({ fqdn, items: [{ plugin: 7, cves: [cve], output }] });
  await scan(20, marked('first.test', 'old'), marked('last.test', 'old'));
  const others = Array.from({ length: 120 }, (_, at) => ({ fqdn: `filler-${at}.test`, items: filler }));
  let isStored = false;
  const importing = scan(10, marked('first.test', 'new'), ...others, marked('last.test', 'new')).finally(
    () => (isStored = true),
  );
  while (!isStored && !(await app.get('/api/progress')).tasks.some(({ done }) => done > 0));
  await app.post(`/api/cves/${cve}/exploited`, { reason: 'Seen in an incident.' });
  await app.findings('first.test');
  await importing;
  expect(await rows(`SELECT band FROM finding WHERE rule = '7'`)).toEqual([{ band: 'ACT' }, { band: 'ACT' }]);
  expect(
    (await app.get('/api/changes?type=entered_act')).changes.filter(({ cveIds }) => cveIds.includes(cve)),
  ).toHaveLength(2);
});
