import { addDays, dayOf } from '@trisage/cve-model';
import { ApiKeys } from '@trisage/intel/access';
import { AccountsModule } from '@trisage/intel/accounts';
import { LookupModule } from '@trisage/intel/lookup';
import { PublishingModule } from '@trisage/intel/publishing';
import { intelServer } from '@trisage/intel/server';
import { ThreatsModule } from '@trisage/intel/threats';
import {
  attackBundle,
  epssCsv,
  eventually,
  exploitDbCsv,
  kevCatalog,
  kevEntry,
  mispEvent,
  nvdCve,
  nvdPage,
  techniqueMappings,
} from '@trisage/testing';
import { TestServer } from '@trisage/testing-server';
import { hash } from 'node:crypto';
import { gunzipSync } from 'node:zlib';

// Windows count back from the server's clock, so the days are placed by it, well inside them.
const [DAY_1, DAY_2, DAY_3] = [-12, -8, -4].map((days) => addDays(dayOf(new Date()), days));
const IDS = Array.from({ length: 600 }, (_, n) => `CVE-2025-${9_700 + n}`);
const [EXPLOITED, RISING, WITHDRAWN, COVERED] = IDS;
const [REJECTED, NEWCOMER] = ['CVE-2024-1000', 'CVE-2023-1000'];
const EPSS = Object.fromEntries(IDS.slice(0, 20).map((id, n) => [id, (1 + (n % 4)) / 100]));
const ARTICLE = { title: 'A flaw in Gate', url: 'https://news.example/gate', published: '2026-01-20' };
const app = TestServer.use(intelServer([PublishingModule, LookupModule, ThreatsModule, AccountsModule]));
let reader, admin, community;

const get = (path, authorization = reader) => app.api.get(path, { authorization });
const body = async (path) => (await get(path)).body;
const administer = (method, path, json) =>
  app.api.send(`/v1/admin/${path}`, {
    method,
    headers: { authorization: admin, ...(json && { 'content-type': 'application/json' }) },
    body: json && JSON.stringify(json),
  });
const download = (name, headers = {}, method = 'GET') =>
  fetch(`${app.api.url}/v1/bulk/${name}`, { method, headers: { authorization: reader, ...headers } });
const bytesOf = async (response) => Buffer.from(await (await response).arrayBuffer());
const rowsOf = async (name) =>
  gunzipSync(await bytesOf(download(name)))
    .toString()
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
const idsOf = (rows) => rows.map(({ id }) => id);
const kev = (ids, day) =>
  kevCatalog(
    ids.map((id) => kevEntry({ id, dateAdded: DAY_1 })),
    day,
  );

const issueKey = async (request) =>
  `Bearer ${await new ApiKeys(app.platform.database, app.platform.clock).issue(request)}`;
const sync = (day, files) => app.sync(files, day);

async function walk(query, afterFirstPage = async () => undefined) {
  const rows = [];
  for (let cursor = ''; cursor !== null;) {
    const page = await body(`/v1/cve?${query}&cursor=${cursor}`);
    expect(page.count).toBe(page.results.length);
    rows.push(...page.results);
    if (cursor === '') await afterFirstPage();
    cursor = page.next_cursor;
  }
  return rows;
}

/** A slow machine can take longer over the snapshots than a request waits. */
const manifestOf = (day) =>
  eventually(async () => {
    const { datasets } = await body('/v1/bulk/manifest');
    expect(datasets.find(({ name }) => name === 'cves')?.as_of).toBe(day);
    return datasets;
  });

beforeAll(async () => {
  reader = await issueKey({ email: 'reader@example.com', tier: 'enterprise' });
  admin = await issueKey({ email: 'admin@example.com', scope: 'admin' });
  community = await issueKey({ email: 'community@example.com' });
});

it('has nothing to publish before the first sync', async () => {
  expect(await body('/v1/bulk/manifest')).toEqual({ datasets: [] });
  expect(await body('/v1/cve')).toEqual({ count: 0, next_cursor: null, results: [] });
  for (const path of ['/v1/bulk/cves', '/v1/board'])
    expect(await get(path)).toMatchObject({
      status: 404,
      body: { detail: expect.stringContaining('first sync') },
    });
});

it.each([
  ['cve?since=2026-02-30', 'since'],
  ['cve?since=0000-01-01', 'since'],
  ['cve?min_epss=1.5', 'min_epss'],
  ['cve?min_epss=0x0', 'min_epss'],
  ['cve?limit=0', 'limit'],
  ['cve?kev=2', 'kev'],
  ['cve?cursor=abc', 'cursor'],
  ['cve/CVE-1/history', 'id'],
  [`cve/${RISING}/history?days=366`, 'days'],
  ['bulk/everything', 'dataset'],
])('refuses /v1/%s', async (path, field) => {
  expect(await get(`/v1/${path}`)).toMatchObject({ status: 400, body: { field } });
});

describe('after a sync', () => {
  app.resetAfter('all');
  beforeAll(() =>
    sync(DAY_1, {
      'nvd.json': nvdPage([...IDS.map((id) => nvdCve({ id })), nvdCve({ id: REJECTED, rejected: true })]),
      'kev.json': kev([EXPLOITED], DAY_1),
      'epss.csv': epssCsv(DAY_1, { ...EPSS, [EXPLOITED]: 0.95 }),
      'files_exploits.csv': exploitDbCsv([EXPLOITED]),
      'attack.json': attackBundle([
        {
          id: 'G9001',
          name: 'Grey Heron',
          uses: { T1190: `Grey Heron has exploited ${EXPLOITED} for access.` },
        },
      ]),
      'mappings.json': techniqueMappings({ [EXPLOITED]: ['T1059.001'] }),
      ...Object.fromEntries(
        ['clear', 'amber', 'amber+strict', 'red'].map((tlp, n) => [
          `event-${n}.json`,
          mispEvent({ uuid: `event-${n}`, tlp, indicators: { domain: `host-${n}.example` } }),
        ]),
      ),
    }),
  );
  beforeAll(() => manifestOf(DAY_1));

  it('publishes the board', async () => {
    expect(await body('/v1/board')).toMatchObject({
      board_date: DAY_1,
      total: IDS.length,
      bands: { ACT: 1 },
      epss_model_changed: false,
      act: [{ rank: 1, ...(await body(`/v1/cve/${EXPLOITED}`)) }],
    });
  });

  it('lists by id, by EPSS and by change', async () => {
    expect(idsOf(await walk('limit=200'))).toEqual(IDS);
    expect(idsOf(await walk('kev=1'))).toEqual([EXPLOITED]);
    expect(idsOf(await walk('min_epss=0.03&limit=3'))).toEqual(
      [0, 3, 7, 11, 15, 19, 2, 6, 10, 14, 18].map((n) => IDS[n]),
    );
    expect(idsOf(await walk(`since=${DAY_1}`))).toContain(REJECTED);
    expect(await walk(`since=${DAY_2}`)).toEqual([]);
  });

  it('ties a cursor to its filters, and a page to its tier', async () => {
    const { count, next_cursor } = (await get('/v1/cve?limit=5000', community)).body;
    expect(count).toBe(50);
    expect(await get(`/v1/cve?kev=1&cursor=${next_cursor}`)).toMatchObject({
      status: 400,
      body: { field: 'cursor' },
    });
    expect((await get('/v1/cve?since=2020-01-01', community)).status).toBe(402);
  });

  it('publishes five snapshots that match the manifest', async () => {
    const datasets = await manifestOf(DAY_1);
    expect(datasets.map(({ name }) => name)).toEqual(['cves', 'actors', 'cve_actors', 'iocs', 'chain_facts']);
    for (const { name, rows, bytes, sha256 } of datasets) {
      const file = await bytesOf(download(name));
      expect([file.length, hash('sha256', file), (await rowsOf(name)).length]).toEqual([bytes, sha256, rows]);
    }
    expect((await rowsOf('cves'))[0]).toEqual(await body(`/v1/cve/${EXPLOITED}`));
    expect((await rowsOf('chain_facts'))[0]).toEqual(await body(`/v1/chain/facts/${EXPLOITED}`));
    expect(await rowsOf('cve_actors')).toMatchObject([{ cve_id: EXPLOITED, actor_name: 'Grey Heron' }]);
    expect(await rowsOf('iocs')).toMatchObject([{ value: 'host-0.example', tlp: 'clear' }]);
  });

  it('serves ranges, and honours the ETag', async () => {
    const whole = await bytesOf(download('cves'));
    const { headers } = await download('cves', {}, 'HEAD');
    expect(headers.get('content-length')).toBe(String(whole.length));
    const etag = headers.get('etag');
    for (const [range, ...part] of [
      ['5-20', 5, 21],
      ['100-', 100],
      ['-7', -7],
    ]) {
      const response = await download('cves', { range: `bytes=${range}`, 'if-range': etag });
      expect([response.status, await bytesOf(response)]).toEqual([206, whole.subarray(...part)]);
    }
    expect(await bytesOf(download('cves', { range: 'bytes=5-', 'if-range': '"older"' }))).toEqual(whole);
    expect((await download('cves', { 'if-none-match': etag })).status).toBe(304);
    const beyond = await app.api.get('/v1/bulk/cves', {
      authorization: reader,
      range: `bytes=${whole.length}-`,
    });
    expect([beyond.status, beyond.headers.get('content-range')]).toEqual([416, `bytes */${whole.length}`]);
  });

  describe('and two more', () => {
    let snapshot, changes;
    app.resetAfter('all');
    beforeAll(async () => {
      const [{ as_of }] = await manifestOf(DAY_1);
      snapshot = await rowsOf('cves');
      await sync(DAY_2, { 'epss.csv': epssCsv(DAY_2, { ...EPSS, [EXPLOITED]: 0.95, [RISING]: 0.5 }) });
      changes = await walk(`since=${as_of}&limit=150`, () =>
        sync(DAY_3, {
          'nvd.json': nvdPage([
            nvdCve({ id: NEWCOMER }),
            nvdCve({ id: WITHDRAWN, rejected: true, lastModified: DAY_3 }),
            nvdCve({ id: IDS[500], description: 'A reworded flaw.', lastModified: DAY_3 }),
          ]),
          'kev.json': kev([EXPLOITED, RISING], DAY_3),
          'epss.csv': epssCsv(DAY_3, { ...EPSS, [EXPLOITED]: 0.96, [RISING]: 0.9 }, 'v2099.01.01'),
        }),
      );
    });

    it('keeps a copy equal through since pages, with a sync in mid-walk', async () => {
      const byId = (rows) => Object.fromEntries(rows.map(({ epss_percentile, ...row }) => [row.id, row]));
      const rejected = await Promise.all([REJECTED, WITHDRAWN].map((id) => body(`/v1/cve/${id}`)));
      const copy = byId([...snapshot, ...changes]);
      expect(copy).toEqual(byId([...(await walk('')), ...rejected]));
      expect(copy).toMatchObject({
        [NEWCOMER]: {},
        [RISING]: { is_kev: 1 },
        [WITHDRAWN]: { status: 'rejected' },
      });
    });

    it('follows later syncs, and marks a change of EPSS model', async () => {
      const board = await body('/v1/board');
      expect(board).toMatchObject({ board_date: DAY_3, epss_model_changed: true });
      expect(idsOf(board.act)).toEqual([EXPLOITED, RISING]);
      await manifestOf(DAY_3);
      expect(await rowsOf('cves')).toEqual(await walk(''));
    });

    it("gives each day's last score as history", async () => {
      expect(await body(`/v1/cve/${RISING}/history`)).toMatchObject({
        days: 90,
        history: [
          { day: DAY_1, epss_score: 0.02, is_kev: 0 },
          { day: DAY_2, epss_score: 0.5, is_kev: 0 },
          { day: DAY_3, epss_score: 0.9, is_kev: 1, tris_band: 'ACT' },
        ],
      });
      expect((await body(`/v1/cve/${RISING}/history?days=7`)).history).toMatchObject([{ day: DAY_3 }]);
      expect((await get('/v1/cve/CVE-2020-9999/history')).status).toBe(404);
    });

    it(
      'counts coverage as a change, without making new snapshots',
      app.isolated(async () => {
        await manifestOf(DAY_3);
        const manifest = await body('/v1/bulk/manifest');
        const changed = () => walk(`since=${addDays(DAY_3, 1)}`);
        expect((await administer('POST', `coverage/${COVERED}`, ARTICLE)).body.coverage).toEqual(ARTICLE);
        expect(await changed()).toMatchObject([{ id: COVERED, coverage: ARTICLE }]);
        await eventually(async () => expect((await body(`/v1/cve/${COVERED}`)).coverage).toEqual(ARTICLE));
        expect(await body('/v1/bulk/manifest')).toEqual(manifest);

        await administer('DELETE', `coverage/${COVERED}`);
        expect((await changed())[0]).not.toHaveProperty('coverage');
        await administer('POST', `coverage/${RISING}`, ARTICLE);
        expect(idsOf(await changed())).toEqual([COVERED, RISING]);
        expect((await administer('DELETE', `coverage/${RISING}`)).body.coverage).toBeNull();

        expect((await administer('DELETE', `coverage/${RISING}`)).status).toBe(404);
        expect((await administer('POST', 'coverage/CVE-2020-9999', ARTICLE)).status).toBe(404);
        expect(
          (await administer('POST', `coverage/${COVERED}`, { ...ARTICLE, url: 'ftp://news.example' })).body
            .field,
        ).toBe('url');
      }),
    );
  });

  it('gives an entitled account links to exploits and techniques', async () => {
    expect((await get(`/v1/offensive/${EXPLOITED}`)).status).toBe(402);
    const grant = { email: 'reader@example.com', entitlement: 'offensive', granted: true };
    expect((await administer('POST', 'accounts/entitlements', grant)).status).toBe(200);
    expect(await body(`/v1/offensive/${EXPLOITED}`)).toMatchObject({
      exploits: [{ source: 'exploitdb', url: expect.stringMatching(/^https:/) }],
      techniques: [{ id: 'T1059.001', url: 'https://attack.mitre.org/techniques/T1059/001/' }],
    });
    expect((await body('/v1/offensive/CVE-1')).field).toBe('id');
  });
});
