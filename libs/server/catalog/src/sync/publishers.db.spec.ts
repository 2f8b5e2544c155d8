import { writeArchive } from '@trisage/server/platform';
import {
  cve5Record,
  enisaDump,
  epssCsv,
  eventually,
  exploitDbCsv,
  kevEntry,
  metasploitModules,
  nucleiIndex,
  nvdCve,
  nvdPage,
  type Publishers,
  startPublishers,
  vulnCheckKev,
  zipOf,
} from '@trisage/testing';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { cveIds, TestCatalog, TODAY } from '../fixtures/test-catalog';

const t = new TestCatalog();
const [A, B, C, D] = cveIds(4);
const OLD = 'CVE-2014-0160';
let mock: Publishers;

const run = (job, options = {}) => t.services.sync.run({ job, ...options });
const asked = (part) => mock.requests.filter(({ path }) => path.includes(part));
const hostsAsked = () => [...new Set(mock.requests.map(({ path }) => path.split('/')[1]))];
const windowsAsked = () =>
  asked('lastModStartDate').map(({ query }) => query.get('lastModStartDate').slice(0, 10));
const forgetRequests = () => void (mock.requests.length = 0);

function pointAt(...names) {
  t.pointAt(Object.fromEntries(names.map((name) => [name, mock.urls[name]])));
}

beforeEach(async () => {
  mock = await startPublishers({
    now: () => t.clock.now(),
    nvd: [nvdCve({ id: A }), nvdCve({ id: OLD })],
    nvdFeedTime: TODAY,
    kev: [kevEntry({ id: A })],
    kevDay: TODAY,
    epss: { [A]: 0.9, [OLD]: 0.5 },
    epssDay: TODAY,
    exploitdb: [OLD],
    metasploit: [A],
    nuclei: [A],
  });
  t.pointAt(mock.urls);
});
afterEach(() => mock.close());

it('fetches no records in a quick sync, which leaves the daily one due', async () => {
  expect(await run('quick')).toMatchObject({ errors: [], day: TODAY });
  expect(hostsAsked()).toEqual(['kev', 'epss', 'exploitdb', 'metasploit', 'nuclei']);
  expect(await t.catalog.freshness()).toMatchObject({ stale: false });
  expect((await t.catalog.signalsOf([OLD])).get(OLD)).toMatchObject({ epss: { score: 0.5 } });
  expect((await t.services.status.jobs()).daily.status).toBe('never_run');
});

describe('the daily sync', () => {
  it('first loads KEV and EPSS, and last the year files and what they lack from the API', async () => {
    mock.data.nvdInFeeds = [...mock.data.nvd];
    mock.data.nvd.push(nvdCve({ id: B, published: '2026-03-09' }));
    mock.data.cve5 = [cve5Record({ id: C })];

    expect(await run('daily')).toMatchObject({ errors: [], changed: 4, day: TODAY });
    expect(hostsAsked()).toEqual(['kev', 'epss', 'exploitdb', 'metasploit', 'nuclei', 'cve5', 'nvd']);
    expect(asked('.json.gz')).toHaveLength(25);
    expect(windowsAsked()).toEqual(['2026-03-07']);
    expect(await t.catalog.counts()).toMatchObject({ cves: 4, kev: 1, withEpss: 2, withExploit: 2 });
    expect(await readdir(join(t.platform.settings.dataDir, 'downloads'))).toEqual([]);
    await t.expectStoredScoresToBeLive();

    forgetRequests();
    expect(await run('daily')).toMatchObject({ errors: [], changed: 0 });
    expect(asked('/nvd/feeds')).toEqual([]);
  });

  it('loads the other years and the API news when a year fails, and next time asks only for that one', async () => {
    pointAt('nvdFeeds', 'nvdApi');
    mock.data.nvd.push(nvdCve({ id: B, published: TODAY }));
    mock.failNext('2025.json.gz', 500, Infinity);
    expect((await run('daily')).errors).toEqual([expect.stringMatching(/2025\.json\.gz.*500/)]);
    expect([...(await t.catalog.findAll([OLD, A, B])).keys()]).toEqual([OLD, B]);

    mock.clearFaults();
    forgetRequests();
    expect((await run('daily')).errors).toEqual([]);
    expect(asked('.json.gz')).toHaveLength(1);
    expect(await t.catalog.find(A)).not.toBeNull();
  });

  it('has every other feed loaded and scored while NVD still hangs', async () => {
    t.pointAt({ ...mock.urls, cwe: mock.knowledgeUrls.cwe });
    mock.failNext('/nvd/feeds', 'hang');
    const stop = new AbortController();
    const ended = run('daily', { signal: stop.signal }).catch(() => undefined);
    await eventually(() => expect(asked('/nvd/feeds')).toHaveLength(1));
    const loaded = (await t.services.status.feeds()).filter(({ succeededAt }) => succeededAt);
    stop.abort(new Error('Stopped'));
    await ended;
    expect(loaded.map(({ feed }) => feed)).toEqual([
      'kev',
      'epss',
      'exploitdb',
      'metasploit',
      'nuclei',
      'cwe',
      'cve5',
    ]);
  });

  it('takes a new KEV in the middle of a load of NVD that lasts for hours', async () => {
    pointAt('kev', 'nvdFeeds');
    const onProgress = (message) => {
      if (message !== 'NVD 2025: downloading') return;
      mock.data.kev.push(kevEntry({ id: B }));
      t.clock.setDay(TODAY, '20:00:00');
    };
    await run('daily', { onProgress });
    expect(asked('/kev/')).toHaveLength(2);
    expect((await t.catalog.find(B)).kev).not.toBeNull();
    await t.expectStoredScoresToBeLive();
  });

  it.each([
    ['in March, and says so', TODAY, [expect.stringContaining('404')]],
    ["on New Year's Day, when that is no fault", '2026-01-01', []],
  ])("keeps asking for the current year's file after a 404 %s", async (_name, day, errors) => {
    const id = 'CVE-2026-1000';
    t.clock.setDay(day);
    pointAt('nvdFeeds', 'nvdApi');
    mock.data.nvdFeedTime = day;
    mock.data.nvd.push(nvdCve({ id, published: '2025-12-01' }));
    mock.failNext('2026.meta', 404);
    expect((await run('daily')).errors).toEqual(errors);
    expect(await t.catalog.find(id)).toBeNull();
    forgetRequests();
    expect((await run('fresh')).errors).toEqual([]);
    expect(asked('.json.gz')).toHaveLength(1);
    expect(await t.catalog.find(id)).not.toBeNull();
  });

  it("falls back on KEV's mirror, and names both when both fail", async () => {
    t.pointAt({ kev: mock.urls.kev, kevMirror: mock.urls.kev.replace('.json', '.csv') });
    mock.failNext('vulnerabilities.json', 403, 2);
    mock.failNext('vulnerabilities.csv', 404);
    expect((await run('daily')).errors).toEqual([expect.stringMatching(/json: .*403.*mirror.*csv: .*404/)]);
    expect((await run('daily')).errors).toEqual([]);
    expect((await t.catalog.find(A)).kev).not.toBeNull();
    await run('daily');
    expect(asked('.csv')).toHaveLength(2);
  });

  it('asks for gzip, and downloads only the files that have changed', async () => {
    pointAt('kev', 'epss', 'nuclei', 'nvdFeeds');
    mock.data.compresses = true;
    await run('daily');
    const encodingOf = (part) => asked(part)[0].headers['accept-encoding'];
    expect(['/kev/', '/epss/'].map(encodingOf)).toEqual(['gzip', 'identity']);

    forgetRequests();
    mock.data.nuclei.push(OLD);
    t.clock.setDay('2026-03-20');
    expect((await run('daily')).errors).toEqual([]);
    const whole = mock.requests.filter(({ path, status }) => status === 200 && !path.endsWith('.meta'));
    expect(whole.map(({ path }) => path)).toEqual(['/nuclei/cves.json']);
    expect((await t.feedStatus('kev')).succeededAt).toMatch(/^2026-03-20/);
  });

  it('downloads an unchanged file again if it was refused, or its data was replaced', async () => {
    pointAt('nuclei');
    await t.load({ 'cves.json': nucleiIndex(cveIds(20)) });
    expect((await run('daily')).errors).toEqual([expect.stringContaining('--allow-shrink')]);
    expect((await run('daily', { allowShrink: true })).errors).toEqual([]);
    await t.load({ 'cves.json': nucleiIndex([B, C]) });
    await run('daily');
    expect((await t.feedStatus('nuclei')).entries).toBe(1);
  });

  it('retries only the feed that failed, until the job is due again', async () => {
    const queuedAt = async (time) => {
      forgetRequests();
      t.clock.setDay(TODAY, time);
      await t.services.scheduler.runQueued('daily', false, t.platform.stopping).catch(() => undefined);
      return hostsAsked();
    };
    pointAt('kev', 'epss');
    mock.failNext('/epss/', 403);
    expect(await queuedAt('13:00:00')).toEqual(['kev', 'epss']);
    expect(await queuedAt('13:20:00')).toEqual(['epss']);
    expect((await t.services.status.jobs()).daily.status).toBe('succeeded');
    expect(await queuedAt('14:14:59')).toEqual(['kev', 'epss']);
  });

  it('gives up on the year files after three failures in a row', async () => {
    pointAt('nvdFeeds');
    mock.failNext('/nvd/feeds', 403, Infinity);
    expect((await run('daily')).errors).toHaveLength(3);
    expect(mock.requests).toHaveLength(3);
  });

  it.each([
    ['an outage', 503, 'answered 503'],
    ["a proxy's page", 'html', 'an HTML or XML page'],
    ['a connection that is always cut', 'cut', 'tried 5 times'],
  ])('keeps the last KEV after %s, and takes the other feeds', async (_what, fault, cause) => {
    pointAt('kev', 'epss');
    await run('daily');
    Object.assign(mock.data, { kev: [kevEntry({ id: B })], epss: { [A]: 0.3 }, honoursRanges: false });
    mock.failNext('/kev/', fault, Infinity);

    expect((await run('daily')).errors).toEqual([
      expect.stringMatching(`known_exploited_vulnerabilities.json: .*${cause}`),
    ]);
    expect(await t.catalog.find(A)).toMatchObject({ kev: { id: A }, epss: { score: 0.3 } });
    expect((await t.feedStatus('kev')).error).toContain(cause);
    expect((await t.feedStatus('epss')).error).toBeNull();
  });

  it("takes the publisher's exploit index even if its latest entry is older than the held one's", async () => {
    pointAt('exploitdb');
    mock.failNext('/exploitdb/', { status: 200, body: exploitDbCsv([B], '2062-01-01') });
    await run('daily');
    await run('daily');
    const signals = await t.catalog.signalsOf([B, OLD]);
    expect([signals.get(B).exploit, signals.get(OLD).exploit]).toEqual([
      null,
      { maturity: 'poc', source: 'Exploit-DB' },
    ]);
  });

  it("asks for that day's EPSS file on a replay", async () => {
    pointAt('kev', 'epss');
    mock.data.epssArchive['2026-02-01'] = { [A]: 0.2 };
    await run('daily', { asOf: '2026-02-01' });
    expect((await t.catalog.find(A)).epss).toMatchObject({ score: 0.2, day: '2026-02-01' });
  });

  it('counts an old KEV as fresh while its publisher has no newer', async () => {
    pointAt('kev', 'epss');
    mock.data.kevDay = '2026-02-01';
    await run('daily');
    expect((await t.catalog.freshness()).stale).toBe(false);
    t.clock.setDay('2026-03-18');
    expect((await t.catalog.freshness()).warning).toContain('KEV data is from 2026-02-01');
  });

  it.each(['cut', 'html'])(
    'keeps the last KEV and takes the other feeds when KEV comes as %s, and then recovers',
    async (fault) => {
      pointAt('kev', 'epss');
      await run('daily');
      Object.assign(mock.data, {
        kev: [kevEntry({ id: A }), kevEntry({ id: B })],
        epss: { [A]: 0.1, [OLD]: 0.5 },
        honoursRanges: false,
      });
      mock.failNext('/kev/', fault, Infinity);
      expect((await run('daily')).errors).toHaveLength(1);
      expect([await t.catalog.find(B), (await t.catalog.find(A)).epss.score]).toEqual([null, 0.1]);
      mock.clearFaults();
      expect((await run('daily')).errors).toEqual([]);
      expect((await t.catalog.find(B)).kev).not.toBeNull();
    },
  );

  it('shows the step that it is held up at, and the feeds that are done', async () => {
    pointAt('kev', 'epss');
    mock.failNext('/epss/', 'hang');
    const stop = new AbortController();
    const ended = run('daily', { signal: stop.signal }).catch((error) => error.message);
    await eventually(async () =>
      expect((await t.services.status.jobs()).daily).toMatchObject({
        status: 'running',
        progress: 'EPSS: downloading',
      }),
    );
    expect((await t.feedStatus('kev')).succeededAt).not.toBeNull();
    stop.abort(new Error('Stopped'));
    expect(await ended).toBe('Stopped');
  });

  it('asks nobody when offline with no URL set', async () => {
    pointAt();
    expect(await run('daily')).toMatchObject({ day: null, errors: [expect.stringContaining('sync --from')] });
  });
});

describe('catching up after a year off', () => {
  const missed = cveIds(12, 2026).map((id, n) =>
    nvdCve({ id, published: new Date(Date.UTC(2026, 3 + n, 1)).toISOString() }),
  );
  beforeEach(async () => {
    pointAt('nvdFeeds', 'nvdApi');
    await run('daily');
    forgetRequests();
    t.clock.setDay('2027-03-10');
    mock.data.nvd.push(...missed);
    mock.data.nvdPageSize = 1;
  });

  it("keeps within NVD's rate and 120-day limits", async () => {
    expect(await run('daily')).toMatchObject({ errors: [], changed: 12 });
    expect([...new Set(windowsAsked())]).toEqual(['2026-03-10', '2026-07-08', '2026-11-05', '2027-03-05']);
    expect(mock.requests.map(({ status }) => status)).toEqual(Array(15).fill(200));
  });

  it('goes on from the page at which a window failed', async () => {
    mock.failNext('2026-11-05T17%3A45%3A00.000%2B00%3A00&startIndex=2', 503, Infinity);
    expect(await run('daily')).toMatchObject({ errors: [expect.stringContaining('503')], changed: 6 });

    mock.clearFaults();
    forgetRequests();
    expect(await run('daily')).toMatchObject({ errors: [], changed: 6 });
    expect([windowsAsked()[0], mock.requests[0].query.get('startIndex')]).toEqual(['2026-07-08', '2']);
  });

  it('misses nothing when a record has left that window in the meantime', async () => {
    mock.failNext('2026-11-05T17%3A45%3A00.000%2B00%3A00&startIndex=2', 503, Infinity);
    await run('daily');
    mock.clearFaults();
    mock.data.nvd = mock.data.nvd.map((cve) =>
      cve === missed[4] ? { ...cve, lastModified: '2027-03-09T00:00:00.000' } : cve,
    );
    await run('daily');
    expect((await t.catalog.findAll(missed.map(({ id }) => id))).size).toBe(12);
  });
});

describe('the fresh job', () => {
  it('takes KEV and new records, and leaves the daily feeds alone', async () => {
    await run('daily');
    forgetRequests();
    mock.data.kev.push(kevEntry({ id: B }));
    mock.data.nvd.push(nvdCve({ id: C, published: `${TODAY}T17:59:00` }));
    mock.data.cve5 = [cve5Record({ id: D })];

    expect(await run('fresh')).toMatchObject({ errors: [], changed: 3 });
    expect(hostsAsked()).toEqual(['kev', 'cve5', 'nvd']);
  });

  it('counts an unusable CVE JSON 5 record as odd, even when it is the only one', async () => {
    pointAt('cve5');
    mock.data.cve5 = [cve5Record({ id: D })];
    mock.data.cve5[0].cveMetadata.state = 'RESERVED';
    expect(await run('fresh')).toMatchObject({ errors: [], feeds: [{ feed: 'cve5', oddRecords: 1 }] });

    mock.failNext(D, 503, Infinity);
    expect((await run('fresh')).errors).toEqual([expect.stringContaining('503')]);
  });
});

describe('deep enrichment', () => {
  beforeEach(async () => {
    mock.data.kev.push(kevEntry({ id: B }));
    pointAt('kev');
    await run('fresh');
    t.pointAt(mock.urls);
    mock.data.cve5 = [cve5Record({ id: A, ssvc: { exploitation: 'active' } })];
  });

  it('fills in the records of KEV entries, and asks about the unknown ones once a week', async () => {
    expect(await run('deepEnrichment')).toMatchObject({ errors: [], changed: 1 });
    expect((await t.catalog.find(A)).record).toMatchObject({
      cvss: { score: 9.8 },
      ssvc: { exploitation: 'active' },
    });

    forgetRequests();
    await run('deepEnrichment');
    expect(mock.requests).toEqual([]);
    t.clock.setDay('2026-03-18');
    await run('deepEnrichment');
    expect(asked('cveIds').map(({ query }) => query.get('cveIds'))).toEqual([B]);
  });

  it("leaves standing the failure of NVD's own load", async () => {
    mock.failNext('/nvd/feeds', 403, Infinity);
    await run('fresh');
    expect((await run('deepEnrichment')).errors).toEqual([]);
    expect((await t.feedStatus('nvd')).error).toContain('403');
  });

  it('asks again a day after a publisher failed', async () => {
    mock.failNext('/cve5/', 503, Infinity);
    expect((await run('deepEnrichment')).errors).toHaveLength(1);
    mock.clearFaults();
    t.clock.setDay('2026-03-12');
    await run('deepEnrichment');
    expect((await t.catalog.find(A)).record.ssvc).toMatchObject({ exploitation: 'active' });
  });
});

describe('a CVE that the catalog lacks', () => {
  it('is fetched from NVD once, and kept', async () => {
    expect((await t.services.fetcher.findOrFetch(A)).record.cvss.score).toBe(9.8);
    await t.services.fetcher.findOrFetch(A);
    expect(mock.requests).toHaveLength(1);
    await t.expectStoredScoresToBeLive();
  });

  it('is refused with the reason: unknown, unreachable or offline', async () => {
    await expect(t.services.fetcher.findOrFetch(B)).rejects.toThrow(
      'known neither to the catalog nor to NVD',
    );
    mock.failNext('cveIds', 503, Infinity);
    await expect(t.services.fetcher.findOrFetch(A)).rejects.toThrow('could not be looked up at NVD');
    pointAt();
    await expect(t.services.fetcher.findOrFetch(A)).rejects.toThrow('this server is offline');
  });
});

// Last, because its workers run until the platform closes.
it("queues the daily job for another try when NVD's API is down", async () => {
  pointAt('kev', 'nvdApi');
  mock.failNext('/nvd/', 503, Infinity);
  await t.services.scheduler.start();
  await eventually(async () =>
    expect(
      await t.platform.database.query(`SELECT state FROM pgboss.job WHERE name = 'sync-daily'`),
    ).toContainEqual({ state: 'retry' }),
  );
  expect((await t.services.status.jobs()).daily).toMatchObject({
    status: 'failed',
    nextRunAt: '2026-03-11T14:15:00.000Z',
  });
  expect((await t.catalog.counts()).kev).toBe(1);
});

describe('the other lists of exploited CVEs', () => {
  const DAY = '2026-03-01';
  const sharedReportsOf = async (id) => (await t.catalog.signalsOf([id])).get(id).exploitedReports;
  const reportsOf = async (id) => {
    const listed = [...(await t.catalog.listedBy('vulncheck', [id])).values()];
    const all = [
      ...listed.map(({ dateAdded }) => ({ source: 'VulnCheck KEV', dateAdded })),
      ...((await sharedReportsOf(id)) ?? []),
    ];
    return all.length > 0 ? all : undefined;
  };
  const askBoth = (token = mock.data.vulncheckToken) =>
    t.pointAt({ ...mock.urls, ...mock.exploitedUrls }, token);
  const listed = (ids, day = DAY) => Object.fromEntries(ids.map((id) => [id, day]));
  const bundle = async () => {
    const path = join(t.platform.settings.dataDir, 'bundle');
    await writeArchive(path, t.services.bundler.lines(), t.platform.stopping);
    return readFile(path);
  };

  beforeEach(() => {
    Object.assign(mock.data, { epss: { [OLD]: 0.01 }, exploitdb: [A] });
    mock.data.enisa = enisaDump(listed([OLD, B]), listed([A, D]));
    mock.data.vulncheck = listed([OLD, C], '2026-02-01');
    askBoth();
  });

  it('credits each source, also for a CVE with no record, and leaves KEV to CISA', async () => {
    expect((await run('daily')).errors).toEqual([]);
    const [byEnisa, byVulnCheck] = [
      { source: 'ENISA', dateAdded: DAY },
      { source: 'VulnCheck KEV', dateAdded: '2026-02-01' },
    ];
    expect(await Promise.all([OLD, B, C, A, D].map((id) => reportsOf(id)))).toEqual([
      [byVulnCheck, byEnisa],
      [byEnisa],
      [byVulnCheck],
      undefined,
      undefined,
    ]);
    expect(await sharedReportsOf(OLD)).toEqual([byEnisa]);
    expect(await t.catalog.counts()).toMatchObject({ kev: 1, bands: { ACT: 2 } });
    expect(await t.feedStatus('vulncheck')).toMatchObject({ entries: 2, dataDate: TODAY, error: null });
    expect(asked('/vulncheck').map(({ headers }) => headers.authorization)).toEqual([
      'Bearer test-vulncheck-token',
      undefined,
    ]);
    await t.expectStoredScoresToBeLive();
  });

  it("stores no score by VulnCheck's list, and bundles only ENISA's", async () => {
    mock.data.enisa = enisaDump(listed([B]));
    askBoth(null);
    await run('daily');
    expect(asked('/vulncheck')).toEqual([]);
    const [log, without] = [await t.changeLog(), await bundle()];

    askBoth();
    expect(await run('daily')).toMatchObject({ errors: [], changed: 0 });
    expect(await reportsOf(OLD)).toHaveLength(1);
    expect(await t.changeLog()).toEqual(log);
    const bytes = await bundle();
    expect(bytes.equals(without)).toBe(true);

    await t.reset();
    expect((await t.load({ bundle: bytes })).errors).toEqual([]);
    expect([await reportsOf(OLD), await reportsOf(B)]).toEqual([
      undefined,
      [{ source: 'ENISA', dateAdded: DAY }],
    ]);
  });

  it.each([
    [
      'enisa',
      'a cut reply',
      () => mock.failNext('/enisa', { status: 200, body: '[{"cveId": "CVE-' }),
      'dump',
    ],
    ['enisa', 'a shrunken list', () => (mock.data.enisa = enisaDump(listed([B]))), '--allow-shrink'],
    ['vulncheck', 'a shrunken list', () => (mock.data.vulncheck = listed([B])), '--allow-shrink'],
    ['vulncheck', 'a wrong token', () => askBoth('wrong-token'), 'Check VULNCHECK_API_TOKEN'],
    ['vulncheck', 'another zip', () => mock.failNext('.zip', { status: 200, body: 'PK' }), 'sha256'],
    ['vulncheck', 'a lapsed link', () => mock.failNext('.zip', 403), 'answered 403'],
    ['vulncheck', "a proxy's page", () => mock.failNext('/backup', 'html'), 'names no backup'],
  ])('keeps what it has of %s after %s', async (feed, _name, spoil, cause) => {
    mock.data.vulncheck = listed(cveIds(20));
    mock.data.enisa = enisaDump(mock.data.vulncheck);
    t.pointAt(mock.exploitedUrls, mock.data.vulncheckToken);
    await run('daily');
    spoil();
    const { errors } = await run('daily');
    expect(errors).toEqual([expect.stringContaining(cause)]);
    expect(errors[0]).not.toMatch(/-token|signed-link/);
    expect(await t.feedStatus(feed)).toMatchObject({ entries: 20, error: errors[0] });
    expect(await reportsOf(A)).toHaveLength(2);
  });

  it('scores a rejected CVE that is listed, but keeps it off the board', async () => {
    await t.load({ nvd: nvdPage([nvdCve({ id: A, rejected: true })]), list: enisaDump(listed([A])) });
    expect(await t.changeLog()).toMatchObject([{ id: A, band: 'ACT' }]);
    expect(await t.catalog.counts()).toMatchObject({ cves: 1, rejected: 1, bands: { ACT: 0 } });
    expect(await t.services.stable.actIds()).toEqual([]);
  });

  it('replays files day by day', async () => {
    const days = { [A]: '2026-03-01', [B]: '2026-03-05' };
    const files = { one: enisaDump(days), two: zipOf({ 'list.json': JSON.stringify(vulnCheckKev(days)) }) };
    await t.load(files, { asOf: '2026-03-02' });
    expect([(await reportsOf(A)).length, await reportsOf(B)]).toEqual([2, undefined]);
    await t.load(files, { asOf: '2026-03-05' });
    expect(await reportsOf(B)).toHaveLength(2);
  });

  it('keeps quiet about a new formula, but not about what the same sync loads', async () => {
    const epss = (day, ids) => epssCsv(day, Object.fromEntries(ids.map((id) => [id, 0.97])));
    const nvd = nvdPage([A, B].map((id) => nvdCve({ id })));
    await t.load({ nvd, epss: epss(DAY, [A]), modules: metasploitModules([A, B]) }, { asOf: DAY });
    const asOldFormula = `tris_version = '1.0', band = 'ATTEND'`;
    await t.platform.database.query(
      `UPDATE cve_score SET ${asOldFormula}; UPDATE cve_change SET ${asOldFormula}; UPDATE catalog SET scored_for = '1.0'`,
    );
    await t.load({ epss: epss(TODAY, [A, B]) });
    expect((await t.services.stable.actIds()).sort()).toEqual([A, B]);
    expect([...(await t.services.changes.quietlyInAct())]).toEqual([A]);
    expect(await t.services.changes.historyOf(A, DAY)).toMatchObject([
      { day: DAY, band: 'ATTEND', trisVersion: '1.0', trisVersionChanged: false },
      { day: TODAY, band: 'ACT', trisVersionChanged: true },
    ]);
  });

  it("keeps quiet about ENISA's first load, but not about its later entries or KEV's", async () => {
    mock.data.nvd.push(nvdCve({ id: B }), nvdCve({ id: C }));
    await run('daily');
    expect([...(await t.services.changes.quietlyInAct())].sort()).toEqual([OLD, B]);

    mock.data.enisa = enisaDump(listed([OLD, B, C]), listed([A, D]));
    mock.data.kev.push(kevEntry({ id: B }));
    await run('daily');
    expect(await t.services.stable.actIds()).toHaveLength(4);
    expect([...(await t.services.changes.quietlyInAct())]).toEqual([OLD]);
  });
});
