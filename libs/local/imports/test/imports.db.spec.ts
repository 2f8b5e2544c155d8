import { AssetsModule } from '@trisage/local/assets';
import { FindingsModule } from '@trisage/local/findings';
import { ImportsModule } from '@trisage/local/imports';
import { localServer } from '@trisage/local/server';
import {
  daysAgo,
  epssCsv,
  examplePath,
  grypeReport,
  kevCatalog,
  kevEntry,
  nessusReport,
  trivyReport,
} from '@trisage/testing';
import { TestServer } from '@trisage/testing-server';
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';

const IMPORT = '/api/scanner/import';
const app = TestServer.use(localServer([ImportsModule, AssetsModule, FindingsModule]), {
  settings: { TRISAGE_MAX_UPLOAD_MB: '1' },
});

const upload = (content, fields = {}) => app.api.upload(IMPORT, 'scan', content, fields);
const list = async (query) => (await app.api.get(`/api/findings?${query}`)).body;

describe('importing', () => {
  app.resetAfter('all');
  it('reports the counts, and finds nothing new the second time', async () => {
    const report = readFileSync(examplePath('reports/office-network.nessus'));
    const first = await app.api.upload(IMPORT, 'büro.nessus', report);
    expect(first.body).toMatchObject({
      filename: 'büro.nessus',
      format: 'nessus',
      totalFindings: 20,
      uniqueCVEs: 10,
      new: 20,
    });
    expect((await upload(report)).body).toMatchObject({ new: 0, unchanged: 20, fixed: 0, reopened: 0 });
  });

  it.each(['application/json', 'text/plain', 'application/x-www-form-urlencoded'])(
    'takes a raw body sent as %s',
    async (type) => {
      const body = trivyReport('2026-01-05', 'raw/app:1', [{ id: 'CVE-2099-0001' }]);
      const answer = await app.api.send(IMPORT, {
        method: 'POST',
        body,
        headers: { 'content-type': type },
      });
      expect(answer.body).toMatchObject({ format: 'trivy', cves: ['CVE-2099-0001'] });
    },
  );

  it('lists what would open, close and be held, and counts informational findings apart', async () => {
    const report = (days, items) => nessusReport(daysAgo(days), [{ fqdn: 'apart.test', items }]);
    const many = Array.from({ length: 21 }, (_, at) => ({ plugin: at + 1, title: `Flaw ${at}` }));
    const first = await app.import(report(9, [...many, { plugin: 90, severity: 0 }]));
    expect(first).toMatchObject({ new: 22, informational: { new: 1 }, preview: null });
    expect((await app.get('/api/changes?asset=apart.test')).counts.new).toBe(21);

    const added = { plugin: 50, title: 'Added' };
    expect((await upload(report(8, [...many.slice(1), added]), { dryRun: '1' })).body).toMatchObject({
      informational: { fixed: 1 },
      preview: { new: [{ title: 'Added', asset: 'apart.test' }], fixed: [{ title: 'Flaw 0' }], held: [] },
    });
    const { preview } = (await upload(report(8, [added]), { dryRun: '1' })).body;
    expect([preview.fixed.length, preview.held.length]).toEqual([0, 21]);

    const { id, held } = await app.import(report(8, [added]));
    const { fixed, informational } = await app.post(`/api/scanner/imports/${id}/confirm`, {});
    expect([held, fixed - informational.fixed, informational.fixed]).toEqual([21, 21, 1]);
  });

  it("says which of people's work an undo would lose, and changes nothing", async () => {
    await app.post('/api/assets/owner-rules', { rules: [{ name: 'ruled.*', owner: 'By rule' }] });
    const host = (fqdn, ...plugins) => ({ fqdn, items: plugins.map((plugin) => ({ plugin })) });
    await app.import(nessusReport(daysAgo(9), [host('stays.test', 1, 2)]));
    const { id } = await app.import(
      nessusReport(daysAgo(8), [host('stays.test', 1), host('goes.test', 1), host('ruled.test', 1)]),
    );
    for (const name of ['stays.test', 'goes.test']) {
      const [finding] = (await list(`asset=${name}`)).findings;
      await app.post(`/api/findings/${finding.id}`, {
        state: 'dismissed',
        reason: 'Known.',
        ticket: 'SEC-1',
      });
      await app.post(`/api/assets/${finding.assetId}`, { owner: 'Web' });
    }
    expect(await app.get(`/api/scanner/imports/${id}/undo-preview`)).toEqual({
      findingsRemoved: 2,
      findingsReopened: 1,
      assetsRemoved: 2,
      decisionsLost: 1,
      assignmentsLost: 1,
      overridesLost: 0,
      assetSettingsLost: 1,
      assetNames: ['goes.test'],
    });
    expect((await list('asset=goes.test&state=dismissed')).total).toBe(1);
  });

  it('stores nothing on a dry run', async () => {
    const { body } = await upload(trivyReport('2026-01-05', 'dry/app:1', [{ id: 'CVE-2099-0001' }]), {
      dryRun: '1',
    });
    expect(body).toMatchObject({ importId: null, dryRun: true, new: 1 });
    expect((await list('asset=dry/app&state=all')).total).toBe(0);
  });

  const manyOf = (length, item) => Array.from({ length }, (_, at) => item(at));
  const whole = nessusReport('2026-01-05', [
    { fqdn: 'cut-a.example.com', items: [{ plugin: 1 }] },
    { fqdn: 'cut-b.example.com', items: [{ plugin: 1 }] },
  ]);
  it.each([
    ['a cut-off report', whole.slice(0, -80), 400, /^scan: line \d+.*cut off/],
    ['an empty file', '', 400, /^scan: .*empty/],
    ['a sign-in page', '<!DOCTYPE html><html><body>Sign in</body></html>', 400, /HTML/],
    ['a file over the limit', whole + ' '.repeat(2 ** 20), 413, /over 1 MB/],
    ['a file that unzips to over the limit', gzipSync(whole + ' '.repeat(2 ** 20)), 413, /^scan: /],
    [
      'a finding with too many ids',
      whole.replace('</ReportItem>', `<cve>${manyOf(10_001, (at) => `CVE-2099-${1000 + at}`)}</cve>$&`),
      413,
      /^scan: .*limit of 10,000 ids for one finding/,
    ],
    [
      'a host that gathers too many addresses',
      nessusReport(
        '2026-01-05',
        manyOf(1_003, (at) => ({
          fqdn: 'cut-a.example.com',
          ip: `10.0.${at >> 8}.${at & 255}`,
          items: [{ plugin: 1 }],
        })),
      ),
      413,
      /^scan: .*limit of 1,000 names and addresses/,
    ],
  ])('refuses %s and stores none of it', async (_name, content, status, message) => {
    const answer = await upload(content);
    expect(answer).toMatchObject({ status, body: { error: expect.stringMatching(message), field: 'file' } });
    expect((await list('q=cut-a&state=all')).total).toBe(0);
  });

  it('takes uploads at the same time without doubling a finding', async () => {
    const report = nessusReport('2026-01-05', [
      { fqdn: 'race.example.com', items: [{ plugin: 1 }, { plugin: 2 }] },
    ]);
    const answers = await Promise.all([1, 2, 3, 4].map(() => upload(report)));
    expect(answers.map(({ body }) => body.new).sort()).toEqual([0, 0, 0, 2]);
    expect((await list('asset=race.example.com')).total).toBe(2);
  });
});

describe('the list of findings', () => {
  app.resetAfter('all');
  beforeAll(() =>
    upload(
      nessusReport('2026-01-05', [
        {
          fqdn: 'list.example.com',
          ip: '198.51.100.7',
          items: [
            { plugin: 1, severity: 1, title: `Über 100% '; <b>` },
            { plugin: 2, severity: 4, solution: 'Patch it.' },
            { plugin: 3, severity: 0 },
            { plugin: 4, severity: 3, cves: ['CVE-2099-0400'] },
          ],
        },
      ]),
    ),
  );

  it.each([
    ['', ['2', '4', '1']],
    ['informational=1', ['2', '4', '1', '3']],
    ['state=all', ['2', '4', '1', '3']],
    ['state=fixed', []],
    ['band=attend', ['2']],
    ['q=cve-2099-0400', ['4']],
    [`q=${encodeURIComponent(`über % ';`)}`, ['1']],
    ['q=_', []],
    ['limit=1&offset=1', ['4']],
    ['limit=99999999999999', ['2', '4', '1']],
  ])('with "%s" gives rules %j', async (query, rules) => {
    expect((await list(`asset=198.51.100.7&${query}`)).findings.map(({ rule }) => rule)).toEqual(rules);
  });

  it('gives each finding its fix and deadline, and informational ones none', async () => {
    const { findings } = await list('asset=LIST.example.com&state=all');
    expect(findings[0]).toMatchObject({
      band: 'ATTEND',
      slaHours: 336,
      dueAt: '2026-01-19T00:00:00.000Z',
      fix: 'Patch it.',
    });
    expect(findings[3]).toMatchObject({ slaHours: null, dueAt: null, fixAvailable: false });
  });

  it.each(['state=done', 'band=HIGH', 'limit=0', 'offset=-1', 'q=a%00b', 'band=ACT&band=TRACK'])(
    'refuses %s',
    async (query) => {
      const { status, body } = await app.api.get(`/api/findings?${query}`);
      expect([status, body.field]).toEqual([400, query.split('=')[0]]);
    },
  );
});

describe('new intelligence', () => {
  const only = async () => (await list('asset=intel/app')).findings[0];
  app.resetAfter('each');
  beforeEach(() => upload(trivyReport('2026-01-05', 'intel/app:1', [{ id: 'CVE-2099-0500' }])));

  it('re-scores a finding after a sync, even if only EPSS knows its CVE', async () => {
    expect((await only()).band).toBe('TRACK');
    await app.sync({ 'epss.csv': epssCsv('2026-01-06', { 'CVE-2099-0500': 0.6 }) });
    expect((await list('asset=intel/app&band=ATTEND')).total).toBe(1);
  });

  it('catches up with a sync made while the server was down', async () => {
    const kev = kevCatalog([kevEntry({ id: 'CVE-2099-0500', dateAdded: '2026-01-07' })], '2026-01-07');
    await app.restart(() => app.sync({ 'kev.json': kev }));
    expect((await list('asset=intel/app&band=ACT')).findings).toMatchObject([
      { isKev: true, slaHours: 72, reasoning: expect.stringContaining('2026-01-07') },
    ]);
  });
});

describe('on an empty database', () => {
  app.resetAfter('each');
  const TABLES = [
    'scan_import_row',
    'asset_row',
    'asset_event_row',
    'observation_row',
    'finding_row',
    'finding_change_row',
    'flaw',
  ];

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
    for (const table of TABLES)
      expect([table, await app.platform.database.query(`SELECT FROM ${table}`)]).toEqual([table, []]);
  });

  it('takes text that the database cannot hold as it is', async () => {
    const odd = 'a\u0000b\ud800';
    const report = trivyReport(daysAgo(9), `odd/${odd}:1`, [{ id: `ODD-${odd}`, name: odd, fixed: odd }]);
    expect(await app.import(report)).toMatchObject({ new: 1 });
    expect(await app.import(report)).toMatchObject({ new: 0, unchanged: 1 });
    expect((await app.get('/api/findings')).total).toBe(1);
  });
});

describe("DefectDojo's routes", () => {
  app.resetAfter('all');
  const [A, B] = [{ id: 'CVE-2099-0001', severity: 'CRITICAL' }, { id: 'CVE-2099-0002' }];
  const SHOP = { product_name: 'Shop', engagement_name: 'main', auto_create_context: 'True', tags: '' };
  const send = (route, days, flaws, fields) =>
    app.api.upload(`/api/v2/${route}-scan/`, 'file.json', trivyReport(daysAgo(days), '.', flaws), {
      scan_type: 'Trivy Scan',
      ...fields,
    });
  const totalsOf = ({ body }) => [
    body.statistics.after.total.active,
    body.statistics.after.total.is_mitigated,
  ];

  it('closes on a reimport of the same test alone', async () => {
    const first = await send('import', 9, [A, B], SHOP);
    expect(first).toMatchObject({
      status: 201,
      body: { statistics: { after: { critical: { active: 1 } } } },
    });
    expect(totalsOf(await send('import', 8, [A], SHOP))).toEqual([2, 0]);
    expect(totalsOf(await send('reimport', 7, [A], { ...SHOP, test_title: 'Other' }))).toEqual([2, 0]);
    expect(totalsOf(await send('reimport', 6, [], { ...SHOP, product_name: 'Cart' }))).toEqual([0, 0]);
    expect(totalsOf(await send('reimport', 5, [A], { ...SHOP, close_old_findings: 'False' }))).toEqual([
      2, 0,
    ]);
    // An id from DefectDojo must not be taken for that of an import.
    expect(totalsOf(await send('reimport', 4, [A], { test: `${first.body.importId}` }))).toEqual([1, 0]);

    const last = await send('reimport', 3, [A], { test: `${first.body.test}` });
    expect([last.body.test, totalsOf(last)]).toEqual([first.body.test, [1, 1]]);
    expect((await list('asset=Shop')).findings).toMatchObject([{ cveIds: [A.id] }]);
  });

  it.each([
    [{ ...SHOP, scan_type: 'Acme Scan' }, /cannot read the scan_type "Acme Scan".*Trivy Scan/],
    [{ ...SHOP, scan_type: 'Nmap Scan' }, /Shop: /],
    [{ product_name: 'Shop' }, /engagement_name/],
  ])('refuses %j', async (fields, cause) => {
    expect(await send('import', 1, [A], fields)).toMatchObject({
      status: 400,
      body: { error: expect.stringMatching(cause) },
    });
  });
});
