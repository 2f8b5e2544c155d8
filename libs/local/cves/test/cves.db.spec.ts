import { AssetsModule } from '@trisage/local/assets';
import { CvesModule } from '@trisage/local/cves';
import { FindingsModule } from '@trisage/local/findings';
import { ImportsModule } from '@trisage/local/imports';
import { localServer } from '@trisage/local/server';
import {
  daysAgo,
  enisaDump,
  grypeReport,
  kevCatalog,
  kevEntry,
  nessusReport,
  nvdCve,
  nvdPage,
  osvRecord,
  vulnCheckKev,
} from '@trisage/testing';
import { TestServer } from '@trisage/testing-server';

const [LOGGER, SIBLING, MENTION, REJECTED] = ['2021-44228', '2021-4422', '2022-1000', '2021-44229'].map(
  (rest) => `CVE-${rest}`,
);
const FILLERS = Array.from({ length: 220 }, (_, n) => ({
  id: `CVE-2019-${5000 + n}`,
  published: '2019-05-01',
}));
const RECORDS = [
  {
    id: LOGGER,
    published: '2021-12-10',
    score: 9,
    description: 'Apache Log4j2 evaluates lookups in messages.',
    cpes: [
      { vulnerable: true, criteria: 'cpe:2.3:a:apache:log4j:*:*:*:*:*:*:*:*', versionEndExcluding: '2.15.0' },
    ],
    references: [
      { url: 'https://example.com/commit/1', tags: ['Patch', 'Vendor Advisory'] },
      { url: 'https://example.com/notice', tags: ['Vendor Advisory'] },
      { url: 'https://example.com/Log4Shell-Regexes.html' },
    ],
  },
  {
    id: SIBLING,
    published: '2021-01-01',
    score: 5.3,
    vector: 'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:L/I:N/A:N',
  },
  { id: MENTION, published: '2022-02-02', score: 10, description: 'Acme Gate ships an old Log4j.' },
  { id: REJECTED, published: '2023-01-01', rejected: true },
  ...FILLERS,
];

const app = TestServer.use(localServer([CvesModule, ImportsModule, AssetsModule, FindingsModule]));
const idsAt = async (path) => (await app.get(`/api/cves/${path}`)).cves.map(({ id }) => id);

beforeAll(async () => {
  const listed = kevEntry({ id: LOGGER, vendorProject: 'Apache', product: 'Log4j', dueDate: '2021-12-24' });
  const advisory = osvRecord({ id: 'GHSA-jfh8-c2jp-5v3q', aliases: [LOGGER] });
  await app.sync({
    'nvd.json': nvdPage(RECORDS.map(nvdCve)),
    'kev.json': kevCatalog([listed]),
    'osv.json': advisory,
  });
});

const INEXACT = ['2021-44', 'Log4Shell', 'log4j ships'];

it.each([
  ['cve-2021-44228', 'id', [LOGGER]],
  ['CVE‑2021‑44228', 'id', [LOGGER]],
  ['cve 2021 4422', 'id', [SIBLING, LOGGER]],
  ['2021-44', 'id', [LOGGER, SIBLING]],
  ['44228', 'id', [LOGGER]],
  [`${SIBLING}, ${MENTION}`, 'id', [MENTION, SIBLING]],
  [REJECTED, 'id', [REJECTED]],
  ['CVE-2030-0001', 'id', []],
  ['ghsa-JFH8-c2jp-5v3q', 'advisory', [LOGGER]],
  ['log4j', 'keyword', [LOGGER, MENTION]],
  ['Log4Shell', 'keyword', [LOGGER]],
  ['log4j ships', 'keyword', [MENTION]],
  ['rejected', 'keyword', []],
  ["%_'\\", 'keyword', []],
])('searches for %s', async (q, source, ids) => {
  const result = await app.get(`/api/cves/search?q=${encodeURIComponent(q)}`);
  expect({ ...result, cves: result.cves.map(({ id }) => id) }).toEqual({
    source,
    total: ids.length,
    exactMatch: ids.length > 0 && !INEXACT.includes(q),
    notice: q === 'CVE-2030-0001' ? expect.stringContaining('could not be looked up') : null,
    cves: ids,
  });
});

it('lists the recent and the riskiest, leaving out the rejected', async () => {
  const recent = await idsAt('recent');
  expect([recent.length, ...recent.slice(0, 3)]).toEqual([20, MENTION, LOGGER, SIBLING]);
  const { cves } = await app.get('/api/cves/top-risk?limit=999');
  const scores = cves.map(({ remedioScore }) => remedioScore);
  expect([cves.length, cves[0].id]).toEqual([200, LOGGER]);
  expect(scores).toEqual(scores.toSorted((a, b) => b - a));
  expect(await idsAt('top-risk')).toHaveLength(50);
});

it('browses by severity, order and page', async () => {
  expect(await idsAt('browse?severity=medium')).toEqual([SIBLING]);
  expect(await idsAt('browse?q=log4j&sort=cvss')).toEqual([MENTION, LOGGER]);
  expect(await idsAt('browse?q=log4j&sort=remedio&severity=ALL')).toEqual([LOGGER, MENTION]);
  const pages = await Promise.all([0, 100, 200, 300].map((at) => idsAt(`browse?limit=500&offset=${at}`)));
  expect(pages.map(({ length }) => length)).toEqual([100, 100, 23, 0]);
  expect(new Set(pages.flat()).size).toBe((await app.get('/api/cves/browse')).total);
});

it.each([
  ['search', 'q'],
  ['browse?sort=best', 'sort'],
  ['browse?severity=grave', 'severity'],
  ['browse?offset=-1', 'offset'],
  ['top-risk?limit=ten', 'limit'],
])('refuses %s', async (path, field) => {
  expect(await app.api.get(`/api/cves/${path}`)).toMatchObject({ status: 400, body: { field } });
});

it(
  'gives fix facts and affected assets, and scores in the riskiest context',
  app.isolated(async () => {
    const scoreOf = (body) => app.post(`/api/config/enterprise-score/${SIBLING}`, body);
    const baseline = await scoreOf();
    expect(baseline).toMatchObject({ contextSource: 'none', asset: null, score: baseline.baseline });

    const items = [LOGGER, SIBLING].map((id, n) => ({ plugin: n + 1, cves: [id], solution: 'Upgrade it.' }));
    await app.import(
      nessusReport(
        daysAgo(1),
        ['192.0.2.1', '192.0.2.2'].map((ip) => ({ ip, items })),
      ),
    );
    const [{ id }] = await app.assets('192.0.2.2');
    const context = { internet_facing: true, asset_criticality: 'critical' };
    await app.post(`/api/assets/${id}`, { context });

    expect(await app.get(`/api/cves/${LOGGER}`)).toMatchObject({
      fixedVersions: ['2.15.0'],
      patchLinks: ['https://example.com/commit/1'],
      advisoryLinks: ['https://example.com/notice'],
      requiredAction: 'Apply updates per vendor instructions.',
      kevDueDate: '2021-12-24',
      affectedAssetCount: 2,
      affectedAssets: [{ name: '192.0.2.2', fix: 'Upgrade it.' }, { name: '192.0.2.1' }],
    });
    const riskiest = await scoreOf();
    expect(riskiest).toMatchObject({ contextSource: 'asset', asset: { id }, context });
    expect(riskiest.score).toBeGreaterThan(baseline.score);
    expect(Object.values(riskiest.layers).reduce((sum, points) => sum + points)).toBe(riskiest.score);
    for (const body of [{ context }, context])
      expect(await scoreOf(body)).toEqual({ ...riskiest, contextSource: 'posted', asset: null });
    expect(await scoreOf({ context: {} })).toEqual({ ...baseline, contextSource: 'posted' });
    expect(await app.post(`/api/config/enterprise-score/${LOGGER}`)).toMatchObject({
      band: 'ACT',
      slaHours: 72,
    });
    expect(
      await app.api.post(`/api/config/enterprise-score/${LOGGER}`, { reachable: 'maybe' }),
    ).toMatchObject({
      status: 400,
      body: { field: 'reachable' },
    });
  }),
);

it(
  'serves, finds and scores with an ingested CVE until it is removed',
  app.isolated(async () => {
    const id = 'CVE-2026-900001';
    const items = [{ plugin: 9, severity: 1, cves: [id] }];
    await app.import(nessusReport(daysAgo(1), [{ ip: '192.0.2.9', items }]));
    const [before] = await app.findings('192.0.2.9');

    const entry = { title: 'Payroll <b>flaw</b>', cvssScore: 9.9, affectedProducts: ['Paymaster'] };
    const detail = await app.post('/api/cves/ingest', { id: id.toLowerCase(), ...entry });
    expect(detail).toMatchObject({ id, ...entry, severity: 'CRITICAL', source: 'manual', epssScore: null });
    expect(await idsAt('search?q=paymaster')).toEqual([id]);
    expect((await idsAt('recent'))[0]).toBe(id);
    const [after] = await app.findings('192.0.2.9');
    expect(after.score).toBeGreaterThan(before.score);
    expect(after.reasoning).toContain('9.9');

    expect((await app.api.delete(`/api/cves/ingest/${id}`)).status).toBe(200);
    expect((await app.api.delete(`/api/cves/ingest/${id}`)).status).toBe(404);
    expect(await idsAt('search?q=paymaster')).toEqual([]);
    expect((await app.findings('192.0.2.9'))[0].score).toBe(before.score);
    expect(await app.api.get(`/api/cves/${id}`)).toMatchObject({
      status: 404,
      body: { error: expect.stringContaining('could not be looked up') },
    });
  }),
);

it.each([
  [{ title: 'No id' }, 'id'],
  [{ id: LOGGER }, 'title'],
  [{ id: LOGGER, cvssScore: 11 }, 'cvssScore'],
  [{ id: LOGGER, affectedProducts: 'One' }, 'affectedProducts'],
])('refuses to ingest %j', async (body, field) => {
  expect(await app.api.post('/api/cves/ingest', body)).toMatchObject({ status: 400, body: { field } });
});

describe('exploitation that CISA does not list', () => {
  const mark = (id, json) => app.api.post(`/api/cves/${id}/exploited`, json);
  const scan = (ip, id) =>
    app.import(nessusReport(daysAgo(1), [{ ip, items: [{ plugin: 9, severity: 2, cves: [id] }] }]));
  const sync = (list) => app.sync({ 'list.json': list });
  app.resetAfter('each');

  it("counts VulnCheck's list in findings and lists, for a CVE with no record too", async () => {
    const [unrecorded, dateAdded] = ['CVE-2025-900002', '2026-01-05'];
    await scan('192.0.2.10', unrecorded);
    await sync(vulnCheckKev({ [unrecorded]: dateAdded, [SIBLING]: dateAdded }));
    const credited = { band: 'ACT', reasoning: expect.stringContaining('VulnCheck KEV') };
    const exploitedReports = [{ source: 'VulnCheck KEV', dateAdded }];
    expect(await app.findings('192.0.2.10')).toMatchObject([credited]);
    for (const id of [SIBLING, unrecorded])
      expect(await app.get(`/api/cves/${id}`)).toMatchObject({ ...credited, isKev: false, exploitedReports });
    expect(await idsAt('top-risk?limit=2')).toEqual([LOGGER, SIBLING]);
  });

  it('lets a user mark any CVE, through syncs, until the mark is removed', async () => {
    const [id, reason] = ['CVE-2025-900003', 'Incident <b>41</b>'];
    await scan('192.0.2.11', id);
    const [before] = await app.findings('192.0.2.11');
    const { body } = await mark(id, { reason, dateAdded: '2026-01-06' });
    expect(body).toMatchObject({ cveId: id, reason, dateAdded: '2026-01-06', markedBy: 'local user' });
    await sync(enisaDump({ [MENTION]: '2026-01-05' }));

    expect(await app.findings('192.0.2.11')).toMatchObject([
      { band: 'ACT', reasoning: expect.stringMatching(/your team/i) },
    ]);
    expect(await app.get('/api/cves/exploited')).toEqual({ total: 1, marks: [body] });
    expect(await app.get(`/api/cves/${id}/exploited`)).toEqual(body);
    expect(await app.get(`/api/cves/${id}`)).toMatchObject({
      band: 'ACT',
      isKev: false,
      exploitedMark: body,
    });

    expect((await app.api.delete(`/api/cves/${id}/exploited`)).status).toBe(200);
    expect((await app.api.delete(`/api/cves/${id}/exploited`)).status).toBe(404);
    expect(await app.findings('192.0.2.11')).toMatchObject([{ score: before.score }]);
    expect((await app.get(`/api/audit?q=${id}`)).entries).toMatchObject([
      { action: 'cve.unmark_exploited' },
      { action: 'cve.mark_exploited', reason },
    ]);
  });

  it('marks a CVE as it is entered', async () => {
    const entry = { id: 'CVE-2025-900004', title: 'Payroll flaw' };
    const enter = (more) => app.post('/api/cves/ingest', { ...entry, ...more });
    const marked = {
      band: 'ACT',
      exploitedReports: [{ source: 'your team' }],
      exploitedMark: { reason: 'Seen' },
    };
    expect(await enter({ exploited: true, exploitedReason: 'Seen' })).toMatchObject(marked);
    expect(await enter({})).toMatchObject(marked);
    expect(await enter({ exploited: false })).toMatchObject({ exploitedReports: [], exploitedMark: null });
  });

  it.each([
    [LOGGER, {}, 'reason'],
    [LOGGER, { reason: 'Seen', dateAdded: '2999-01-01' }, 'dateAdded'],
    [LOGGER, { reason: 'Seen', dateAdded: '2026-02-30' }, 'dateAdded'],
    ['CVE-1', { reason: 'Seen' }, 'id'],
  ])('refuses to mark %s with %j', async (id, json, field) => {
    expect(await mark(id, json)).toMatchObject({ status: 400, body: { field } });
  });
});

it(
  'offers a fixed version as soon as the catalog learns it, though the score stays',
  app.isolated(async () => {
    const id = 'CVE-2025-900009';
    const sync = async (cpes) => {
      const record = nvdCve({
        id,
        published: '2025-01-01',
        lastModified: `2025-02-0${1 + cpes.length}`,
        score: 5,
        cpes,
      });
      await app.sync({ 'nvd.json': nvdPage([record]) });
    };
    await sync([]);
    await app.import(grypeReport(daysAgo(1), 'late:1', [{ id }]));
    const finding = async () => (await app.get(`/api/findings?q=${id}`)).findings[0];
    const { score, fixedVersion } = await finding();
    expect(fixedVersion).toBeNull();

    const criteria = 'cpe:2.3:a:acme:gate:*:*:*:*:*:*:*:*';
    await sync([{ vulnerable: true, criteria, versionEndExcluding: '1.2.0' }]);
    expect(await finding()).toMatchObject({ score, fixedVersion: '1.2.0', fixSource: 'catalog' });
  }),
);

it('refuses a malformed id, and says why an unknown one was not looked up', async () => {
  expect((await app.api.get('/api/cves/log4shell')).status).toBe(400);
  expect(await app.api.get('/api/cves/CVE-2099-0001')).toMatchObject({
    status: 404,
    body: { error: expect.stringContaining('offline') },
  });
});
