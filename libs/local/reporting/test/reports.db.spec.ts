import { AdminModule } from '@trisage/local/admin';
import { AssetsModule } from '@trisage/local/assets';
import { FindingsModule } from '@trisage/local/findings';
import { ImportsModule } from '@trisage/local/imports';
import { ReportingModule } from '@trisage/local/reporting';
import { localServer } from '@trisage/local/server';
import {
  daysAgo,
  examplePath,
  hasSharedData,
  LICENCE_SETTING,
  nessusReport,
  pdfPages,
  sharedPath,
  signedLicence,
  vulnCheckKev,
} from '@trisage/testing';
import { TestServer } from '@trisage/testing-server';
import { parse } from 'csv-parse/sync';
import { readFileSync } from 'node:fs';

const TYPES = [
  'executive',
  'findings',
  'roadmap',
  'attack-simulation',
  'patch-compliance',
  'board-narrative',
];
const SCRIPT = '<script>alert("x")</script>';
const app = TestServer.use(
  localServer([ReportingModule, AdminModule, ImportsModule, AssetsModule, FindingsModule]),
  { settings: LICENCE_SETTING },
);

const generate = (type, filters, route = '') =>
  app.api.post(`/api/reports/generate${route}`, { type, filters });
const html = (type, filters) => app.post('/api/reports/generate', { type, filters });
const csv = async (path) => parse(await app.get(path), { columns: true });
const ENTITIES = { lt: '<', gt: '>', quot: '"', '#39': "'", amp: '&' };
const textOf = (markup) =>
  markup.replace(/<[^>]+>/g, '').replace(/&(\w+|#39);/g, (_, name) => ENTITIES[name]);
const figuresOf = (page) =>
  Object.fromEntries(
    [...page.matchAll(/<div><b[^>]*>(.*?)<\/b> <small>(.*?)</g)].map(([, value, label]) => [label, value]),
  );

/** The first line of each cell, in the tables under a heading. */
function rowsUnder(heading, page) {
  const section = page.split('<h2>').find((part) => textOf(part).startsWith(heading));
  return [...section.matchAll(/<tr>(<td.*?)<\/tr>/gs)].map(([, row]) =>
    [...row.matchAll(/<td[^>]*>(.*?)(?: <small>.*?)?<\/td>/gs)].map(([, cell]) => textOf(cell)),
  );
}

const applyLicence = (tier) => app.post('/api/config/licence', { licence: signedLicence(tier) });

beforeAll(async () => {
  await app.sync(examplePath('feeds'));

  const log4j = {
    plugin: 1,
    cves: ['CVE-2021-44228'],
    title: SCRIPT,
    solution: 'Upgrade to Log4j 2.16.0 or later.',
  };
  const polkit = {
    plugin: 2,
    cves: ['CVE-2021-4034'],
    title: '=1+1',
    solution: 'Upgrade to polkit 0.121 or later.',
  };
  const php = { plugin: 3, cves: ['CVE-2012-1823'], solution: 'Upgrade to PHP 5.4.3 or later.' };
  const [minor, noise, tolerated] = [4, 5, 6].map((plugin) => ({ plugin, severity: 1 }));
  const scan = (days, web, db) =>
    app.import(
      nessusReport(daysAgo(days), [
        { fqdn: 'web.test', items: web },
        { fqdn: 'db.test', items: db },
      ]),
    );
  // After ten days PHP is fixed late and one minor finding in time; two urgent ones stay open.
  await scan(20, [log4j, polkit, php], [minor, noise, tolerated]);
  await scan(10, [log4j, polkit], [noise, tolerated]);
  const assetId = async (name) => (await app.assets(name))[0].id;
  await app.post(`/api/assets/${await assetId('web.test')}`, { owner: 'Équipe Сервер', tags: ['pci'] });
  await app.post(`/api/assets/${await assetId('db.test')}`, { owner: `=1+1${SCRIPT}` });
  const { id } = (await app.findings('db.test')).find(({ title }) => title === 'Check 6');
  await app.post(`/api/findings/${id}`, { state: 'accepted', reason: `=1+1${SCRIPT}` });
  await app.post('/api/triage', { cveId: 'CVE-2021-44228', assignee: '=1+1', notes: 'a,"b"\nЖ' });
  await app.post('/api/triage', { cveId: 'CVE-2021-4034' });
});

it(
  'opens reports and the CVE exports as the licence rises',
  app.isolated(async () => {
    const outcomes = async () => {
      const answers = [
        await app.api.get('/api/export/findings'),
        await app.api.get('/api/cves/export'),
        await app.api.get('/api/export/cves'),
        await generate('executive'),
        await generate('attack-simulation'),
        await generate('board-narrative'),
      ];
      return answers.map(({ status, body }) => body.code ?? status);
    };
    expect(await outcomes()).toEqual([200, ...Array(5).fill('upgrade_required')]);
    expect(await generate('executive', {}, '/pdf')).toMatchObject({
      status: 403,
      body: { code: 'upgrade_required' },
    });
    await applyLicence('developer');
    expect(await outcomes()).toEqual([200, 200, 200, 200, 'pro_required', 'pro_required']);
    await applyLicence('commercial');
    expect(await outcomes()).toEqual(Array(6).fill(200));
  }),
);

describe('with a licence', () => {
  app.resetAfter('all');
  beforeAll(() => applyLicence('commercial'));

  describe('reports', () => {
    /** Makes the change each time that a report has chosen its findings, and is about to read them. */
    async function executiveDuring(change) {
      const { database } = app.platform;
      const query = database.query.bind(database);
      const spy = jest.spyOn(database, 'query').mockImplementation(async (text, values) => {
        if (text.includes('AS "isKev"')) await change();
        return query(text, values);
      });
      return html('executive').finally(() => spy.mockRestore());
    }

    it(
      'show one state of the findings, or say that those kept changing',
      app.isolated(async () => {
        let plugin = 10;
        const rescan = () =>
          app.import(
            nessusReport(daysAgo(19 - plugin), [{ fqdn: 'web.test', items: [{ plugin: ++plugin }] }]),
            { confirm: '1' },
          );
        const once = await executiveDuring(() => plugin === 10 && rescan());
        expect(figuresOf(once)).toEqual(figuresOf(await html('executive')));
        expect(once).not.toContain('kept changing');
        expect(await executiveDuring(rescan)).toContain('kept changing');
      }),
    );

    it('are of six types', async () => {
      expect((await app.get('/api/reports/types')).types.map(({ id }) => id)).toEqual(TYPES);
    });

    it.each(TYPES)(
      '%s has a chart, loads nothing, keeps hostile names as text and marks stale data',
      async (type) => {
        const { body, headers } = await generate(type, { companyName: SCRIPT });
        expect(headers.get('content-type')).toBe('text/html; charset=utf-8');
        expect(headers.get('content-disposition')).toMatch(/^inline; filename="[\w-]+\.html"$/);
        expect(body).toContain('<svg');
        expect(body).not.toMatch(/<(script|img|link|a)\b|url\(|undefined|NaN/);
        expect(textOf(body)).toContain(SCRIPT);
        expect(body).toContain('intelligence is stale');
        expect(await html(type, { tag: 'nothing' })).toContain('No asset is in scope');
      },
    );

    it('count as worked out by hand, and as the metrics do', async () => {
      const page = await html('patch-compliance');
      expect(figuresOf(page)).toEqual({
        'Fixed in the period': '2',
        'Deadlines met': '25%',
        'Open findings': '3',
        'Past their deadline': '2',
        'Accepted or dismissed': '1',
      });
      expect(rowsUnder('By owner', page)).toEqual([
        ['Équipe Сервер', '2', '2', '2', '1', '0%', '10'],
        [`=1+1${SCRIPT}`, '1', '0', '0', '1', '100%', '10'],
      ]);
      expect((await app.get('/api/metrics/summary')).metrics).toMatchObject({
        slaComplianceRate: 0.25,
        avgTimeToRemediate: 10,
      });
      expect(page).toContain('1 of 4 findings that were fixed or fell due met their deadline');
      expect(rowsUnder('Evidence for controls', page)).toContainEqual([
        '6.3.3',
        'Not met',
        'No data',
        'No critical patch was installed or fell due.',
      ]);
      expect(await html('board-narrative', { from: daysAgo(15) })).toContain(
        'fell from 6 to 3. 0 findings were new, and 2 were fixed.',
      );
    });

    it('give the auditor the chosen framework, the scans and rescans, and who made each exception', async () => {
      const page = await html('patch-compliance', { framework: 'soc 2' });
      expect(rowsUnder('Evidence for controls', page).flatMap(([id]) => id || [])).toEqual([
        'CC7.1',
        'CC8.1',
      ]);
      const quarterOf = (days) => Math.floor(new Date(daysAgo(days)).getUTCMonth() / 3);
      const scans = rowsUnder('Scans and rescans', page).map(([day, , ...rest]) => [day, ...rest]);
      expect(scans.sort()).toEqual([
        [daysAgo(20).slice(0, 10), 'Scan', '2', '0', '3', '0'],
        [daysAgo(10).slice(0, 10), quarterOf(20) === quarterOf(10) ? 'Rescan' : 'Scan', '2', '0', '2', '2'],
      ]);
      expect(rowsUnder('Exceptions in force', page).map((row) => row[4])).toEqual(['local user']);
      expect(rowsUnder('The policies', page)).toEqual([['TRIS bands', 'All assets', expect.any(String)]]);
    });

    it(
      'list every overdue finding, and tell the board what is new, dismissed and unowned',
      app.isolated(async () => {
        const urgent = (port) => ({ plugin: 1, port, cves: ['CVE-2021-44228'] });
        const items = Array.from({ length: 61 }, (_, at) => urgent(1000 + at));
        await app.import(nessusReport(daysAgo(8), [{ fqdn: 'new.test', items }]));
        await app.import(
          nessusReport(daysAgo(1), [{ fqdn: 'new.test', items: [...items, { plugin: 7, severity: 1 }] }]),
        );
        const [{ id }] = await app.findings('new.test');
        await app.post(`/api/findings/${id}`, { state: 'dismissed', reason: 'Not installed.' });
        expect(rowsUnder('Overdue findings', await html('patch-compliance'))).toHaveLength(62);

        const board = textOf(await html('board-narrative', { from: daysAgo(15) }));
        for (const words of [
          /On the 2 assets that we were already scanning on \S+, the risk has fallen by \d+%/,
          /begun to scan 1 more asset, with 9\d% of the risk/,
          'Of the new findings, 60 came from scanning an asset for the first time',
          'The other 1 appeared on assets that had been scanned before',
          'dismissed 1 finding as mistaken or not affecting us, of which 1 would otherwise be urgent',
          'No owner has been named for 60 of the 62 overdue findings',
        ])
          expect(board).toMatch(words);
        expect(board).not.toContain('Équipe');
        const [polkit] = (await app.get('/api/findings?cve=CVE-2021-4034')).findings;
        await app.post(`/api/findings/${polkit.id}`, { state: 'accepted', reason: 'Isolated.' });
        const tested = await app.post('/api/findings', {
          asset: 'tested.test',
          title: 'Open door',
          severity: 'critical',
        });
        const later = await html('board-narrative', { from: daysAgo(15) });
        expect(later).toContain(board.match(/fallen by \d+%/)[0]);
        expect(later).toContain('1 asset whose findings were all entered by hand');
        await app.api.delete(`/api/findings/${tested.id}`);
        expect(await html('board-narrative', { tag: 'pci' })).toContain(
          'largest part is with Équipe Сервер: 1 of 1',
        );
      }),
    );

    it(
      'list briefly the overdue findings after the first 500',
      app.isolated(async () => {
        const items = Array.from({ length: 500 }, (_, at) => ({ plugin: 8, port: 1 + at, severity: 1 }));
        await app.import(nessusReport(daysAgo(200), [{ fqdn: 'old.test', items }]));
        const page = await html('patch-compliance');
        expect(rowsUnder('Overdue findings', page)).toHaveLength(500);
        expect(page).toMatch(/<li>old\.test \(Unassigned\)\. MONITOR, due \S+: \d+ \(8\), \d+ \(8\)\.<\/li>/);
      }),
    );

    it.each([
      ['attack-simulation', 'Nothing was executed'],
      ['patch-compliance', 'Overdue findings, highest first'],
      ['board-narrative', 'Risk over the period'],
    ])('%s prints as a PDF', async (type, words) => {
      expect(pdfPages((await generate(type, {}, '/pdf')).bytes).join(' ')).toContain(words);
    });

    it('tell the paths and actors, and that nothing was executed', async () => {
      const page = await html('attack-simulation');
      expect(page).toContain('Nothing was executed');
      expect(rowsUnder('Paths', page)).toEqual([['CVE-2021-44228', 'CVE-2021-4034', expect.any(String)]]);
      const [{ actorName }] = (await app.get('/api/cves/CVE-2021-44228')).actors;
      expect(rowsUnder('Who is known', page)).toContainEqual([
        actorName,
        expect.stringContaining('CVE-2021-44228'),
        'web.test',
        expect.any(String),
      ]);
    });

    it.each([
      [{ owner: 'équipe сервер' }, '2', '1'],
      [{ tag: 'PCI' }, '2', '1'],
      [{ band: 'monitor' }, '1', '1'],
      [{ from: daysAgo(5), tag: '' }, '3', '0'],
      [{ to: daysAgo(15) }, '3', '0'],
      [{ to: daysAgo(25) }, '0', '0'],
    ])('narrow by %j', async (filters, open, fixed) => {
      expect(figuresOf(await html('executive', filters))).toMatchObject({
        'Open findings': open,
        'Fixed in the period': fixed,
      });
    });

    it.each([
      [undefined, {}, '', /^type is required/],
      ['board', {}, '/pdf', /^type must be one of executive, /],
      ['patch-compliance', { framework: 'gdpr' }, '', /^filters.framework must be one of PCI-DSS/],
      ['executive', [], '', /^filters must be an object/],
      ['executive', { team: 'a' }, '', /^filters.team is not a known filter/],
      ['executive', { band: 'urgent' }, '', /^filters.band must be one of ACT/],
      ['executive', { from: '2020-02-01', to: '2020-01-01' }, '', /^filters.from must not be later/],
    ])('refuse the type %s with %j', async (type, filters, route, error) => {
      expect(await generate(type, filters, route)).toMatchObject({
        status: 400,
        body: { error: expect.stringMatching(error) },
      });
    });

    it('print one CVE with its assets and its fix', async () => {
      const { headers, bytes } = await app.api.get('/api/cves/cve-2021-44228/pdf');
      expect(headers.get('content-disposition')).toBe('attachment; filename="CVE-2021-44228.pdf"');
      const { band, remedioScore, requiredAction } = await app.get('/api/cves/CVE-2021-44228');
      const text = pdfPages(bytes).join(' ');
      for (const words of [`${band} ${remedioScore}`, 'web.test', requiredAction.slice(0, 40)])
        expect(text).toContain(words);
      expect((await app.api.get('/api/cves/CVE-2099-0001/pdf')).status).toBe(404);
    });

    it.each(['executive', 'roadmap'])('%s prints with accents, Cyrillic and hostile names', async (type) => {
      await app.post('/api/config/settings', { companyName: 'Société ООО «Пример»' });
      const { headers, bytes } = await generate(type, {}, '/pdf');
      expect(headers.get('content-type')).toBe('application/pdf');
      const text = pdfPages(bytes).join(' ');
      for (const words of ['Société ООО «Пример»', 'Équipe Сервер', SCRIPT, 'Upgrade polkit to 0.121'])
        expect(text).toContain(words);
    });
  });

  describe('exports', () => {
    it.each([
      ['/api/export/findings?state=all&', '/api/findings?state=all', 'findings'],
      ['/api/export/fixes?', '/api/fixes', 'fixes'],
      ['/api/export/assets?', '/api/assets', 'assets'],
      ['/api/export/triage?', '/api/triage', 'items'],
      ['/api/export/audit?', '/api/audit', 'entries'],
      ['/api/export/cves?', '/api/cves/top-risk?limit=200', 'cves'],
      [
        '/api/cves/export?severity=critical&',
        '/api/cves/browse?severity=critical&sort=remedio&limit=100',
        'cves',
      ],
    ])('%s holds the rows of %s, says when it is cut, and runs no formula', async (path, listed, key) => {
      const { total, [key]: rows } = await app.get(listed);
      expect(await app.get(`${path}format=json`)).toEqual({ total, truncated: false, [key]: rows });
      expect((await app.get(`${path}format=json&offset=1&limit=1`))[key]).toEqual([rows[1]]);

      const { bytes, headers, body } = await app.api.get(path);
      expect(bytes.toString()).toMatch(/^\ufeff(id|action),.*\r\n/);
      expect(headers.get('content-disposition')).toMatch(/^attachment; filename="trisage-[\w-]+\.csv"$/);
      const cells = parse(body).slice(1);
      expect(cells.map(([id]) => id)).toEqual(rows.map(({ id, action }) => String(id ?? action)));
      expect(cells.flat().filter((cell) => /^[=+@-]/.test(cell))).toEqual([]);

      const cut = (await app.api.get(`${path}limit=1`)).headers;
      expect([
        headers.get('x-export-truncated'),
        cut.get('x-export-truncated'),
        cut.get('x-total-count'),
      ]).toEqual(['false', 'true', String(total)]);
    });

    it('keep what users wrote', async () => {
      expect((await csv('/api/export/triage'))[0]).toMatchObject({
        state: 'pending',
        priority: 'ACT',
        assignee: "'=1+1",
        notes: 'a,"b"\nЖ',
      });
      expect((await csv('/api/export/findings?tag=pci')).map(({ title }) => title)).toEqual([
        SCRIPT,
        "'=1+1",
      ]);
    });

    it('take a list of CVEs, and refuse a bad one', async () => {
      const rows = await csv('/api/cves/export?ids=cve-2021-4034,%20CVE-2021-44228');
      expect(rows.map(({ id }) => id)).toEqual(['CVE-2021-44228', 'CVE-2021-4034']);
      expect(await app.get('/api/cves/export?q=zzzzzz&format=JSON')).toEqual({
        total: 0,
        truncated: false,
        cves: [],
      });
      for (const field of ['ids', 'format', 'severity'])
        expect(await app.api.get(`/api/cves/export?${field}=x`)).toMatchObject({
          status: 400,
          body: { error: expect.stringContaining(field) },
        });
    });
  });

  it(
    'repeats the heading of a long table on each numbered page, and wraps a long word',
    app.isolated(async () => {
      const items = Array.from({ length: 40 }, (_, plugin) => ({
        plugin: 100 + plugin,
        title: `${'W'.repeat(150)}Z`,
      }));
      await app.import(nessusReport(daysAgo(1), [{ fqdn: 'long.test', items }]));
      const pages = pdfPages((await generate('findings', { companyName: '株式会社' }, '/pdf')).bytes);
      pages.forEach((page, index) => expect(page).toContain(`Page ${index + 1} of ${pages.length}`));
      const withRows = pages.filter((page) => page.includes('WWW'));
      expect(withRows.length).toBeGreaterThan(2);
      for (const page of withRows) expect(page).toContain('why it ranks here');
      expect(pages.join('').match(/W ?Z/g)).toHaveLength(40);
      expect(pages.join('')).not.toContain('W'.repeat(60));
      expect(pages[0]).toContain('font lacks');
    }),
  );

  (hasSharedData() ? it : it.skip)(
    'agrees with the findings and fixes of real reports',
    app.isolated(async () => {
      for (const file of [
        'nessus/dojo--nessus_many_vuln.xml',
        'qualys/dojo--Qualys_Sample_Report.xml',
        'trivy/dojosamples--trivy_v0.2.1_python3.json',
      ])
        await app.import(readFileSync(sharedPath('scans', file)), { filename: file.split('/')[1] });
      const { total, findings } = await app.get('/api/findings?limit=500');
      const { bands, kevFindings, overdueFindings } = await app.get('/api/assets/stats');
      const written = (value) => value.toLocaleString('en-US');
      expect(total).toBeGreaterThan(500);

      const page = await html('findings');
      expect(page).toContain(`This table shows the first 500 of ${written(total)}.`);
      expect(rowsUnder('Open findings', page)).toEqual(
        findings.map(({ band, score, asset, dueAt }) => [
          `${band} ${score}`,
          expect.any(String),
          asset,
          dueAt.slice(0, 10),
        ]),
      );
      for (const type of ['executive', 'findings', 'board-narrative'])
        expect(figuresOf(await html(type))).toMatchObject({
          'Open findings': written(total),
          'To act on now (ACT)': written(bands.ACT),
          'Known to be exploited': written(kevFindings),
          'Past their deadline': written(overdueFindings),
        });

      const plan = await app.get('/api/fixes?limit=1000');
      const roadmap = await html('roadmap');
      expect(figuresOf(roadmap)).toMatchObject({
        'Fixes to make': written(plan.total),
        'Findings with no known fix': written(plan.withoutFix),
      });
      expect(rowsUnder('Phase 1', roadmap).map(([priority]) => priority)).toEqual(
        plan.fixes.filter(({ band }) => band === 'ACT').map(({ score }) => `ACT ${score}`),
      );
      expect(await csv('/api/export/findings')).toHaveLength(total);
      const { assets } = await app.get('/api/metrics/heatmap');
      expect(assets.flatMap(({ recommendedActions }) => recommendedActions)).toContainEqual(
        expect.stringMatching(/^Upgrade OpenSSL to /),
      );
    }),
  );

  it(
    'lets a reader make reports, but not export the audit log',
    app.isolated(async () => {
      const accessToken = 'a-token-for-these-tests';
      const { token } = await app.post('/api/tokens', { name: 'auditor', role: 'read' });
      await app.post('/api/config/deployment', { mode: 'production', accessToken });
      const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
      const body = JSON.stringify({ type: 'executive' });
      expect((await app.api.send('/api/reports/generate', { method: 'POST', headers, body })).status).toBe(
        200,
      );
      expect((await app.api.get('/api/export/assets', headers)).status).toBe(200);
      expect((await app.api.get('/api/export/audit', headers)).status).toBe(403);
    }),
  );

  it(
    'credits VulnCheck in the CVE export and in every report, and gives the reason for each fix',
    app.isolated(async () => {
      await app.sync({ 'vulncheck.json': vulnCheckKev({ 'CVE-2011-3374': '2026-01-05' }) });
      expect(await app.get('/api/export/cves?format=csv')).toContain('VulnCheck KEV');
      const text = await app.post('/api/reports/generate', { type: 'executive' });
      expect(text).toMatch(/VulnCheck KEV of \d{4}/);
      expect(text).toContain('Why: ');
    }),
  );
});
