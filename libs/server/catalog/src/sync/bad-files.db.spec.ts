import { epssCsv, kevCatalog, kevEntry, nvdCve, nvdPage } from '@trisage/testing';
import { gzipSync } from 'node:zlib';
import { cveIds, TestCatalog, TODAY } from '../fixtures/test-catalog';

const t = new TestCatalog();
const ids = cveIds(20);
const [A, B] = ids;
const nvd = (some, lastModified = '2026-02-01') =>
  JSON.stringify(
    nvdPage(some.map((id) => nvdCve({ id, lastModified, description: `As of ${lastModified}.` }))),
  );
const kev = (some, day = TODAY) =>
  JSON.stringify(
    kevCatalog(
      some.map((id) => kevEntry({ id })),
      day,
    ),
    null,
    1,
  );
const epss = (some, day = TODAY) => epssCsv(day, Object.fromEntries(some.map((id) => [id, 0.25])));
const holdings = async () => [
  await t.catalog.findAll(ids),
  await t.catalog.counts(),
  await t.catalog.revision(),
];

describe('a bad file', () => {
  beforeEach(() => t.load({ nvd: nvd(ids), kev: kev(ids, '2026-03-01'), epss: epss(ids, '2026-03-01') }));

  it.each([
    ['cut-off NVD', 'nvd', () => nvd(ids, TODAY).slice(0, -300), /line 1/],
    [
      'cut-off NVD too large to hold in memory',
      'nvd',
      () => nvd(cveIds(11_500), TODAY).slice(0, -300),
      /line 1/,
    ],
    ['cut-off gzip', 'nvd', () => gzipSync(nvd(cveIds(2_000), TODAY)).subarray(0, -500), /cut off/],
    ['corrupt KEV', 'kev', () => kev(ids).replace(`"${ids[10]}"`, '#!'), /line \d{3}/],
    ['cut-off EPSS', 'epss', () => epss(ids).slice(0, -8), /line 22.*cut short|cut short.*line 22/],
    ['shrunken KEV', 'kev', () => kev([A]), /lists 1 CVEs where the last one listed 20.*--allow-shrink/],
    ['shrunken EPSS', 'epss', () => epss([A, B]), /lists 2 CVEs where the last one listed 20/],
  ])('is refused, changes nothing and shows in the status: %s', async (_what, feed, content, cause) => {
    const before = await holdings();
    const { errors, changed } = await t.load({ 'bad-file': content() });

    expect(errors).toEqual([expect.stringContaining('bad-file: ')]);
    expect(errors[0]).toMatch(cause);
    expect(changed).toBe(0);
    expect(await holdings()).toEqual(before);
    expect((await t.feedStatus(feed)).error).toBe(errors[0]);
    expect((await t.services.status.jobs()).files).toMatchObject({ status: 'failed', error: errors[0] });
  });

  it("spares the good files beside it, and does not move the catalog's day by itself", async () => {
    t.clock.setDay('2026-03-11');
    expect((await t.load({ bad: kev([A]) })).day).toBe(TODAY);
    const { errors, day } = await t.load({ bad: nvd([A], TODAY).slice(0, -9), good: nvd([B], TODAY) });
    expect([errors.length, day]).toEqual([1, '2026-03-11']);
    expect((await t.catalog.find(A)).record.description).toBe('As of 2026-02-01.');
    expect((await t.catalog.find(B)).record.description).toBe(`As of ${TODAY}.`);
  });

  it('is taken when shrunken, if the operator allows it', async () => {
    await t.load({ kev: kev([A]) });
    await t.load({ kev: kev([A]) }, { allowShrink: true });
    expect(await t.feedStatus('kev')).toMatchObject({ entries: 1, error: null });
    await t.expectStoredScoresToBeLive();
  });

  it('fails the sync if it is no feed and there is no other', async () => {
    const { errors, skipped } = await t.load({ 'kev.json': '<!DOCTYPE html><p>Sign in</p>' });
    expect(skipped).toEqual([
      { file: expect.stringContaining('kev.json'), reason: 'it is not a feed that Trisage reads' },
    ]);
    expect(errors).toEqual([expect.stringContaining('no feed that Trisage reads was found')]);
  });
});

it('counts odd records and keeps the rest', async () => {
  const { feeds, errors } = await t.load({
    nvd: nvdPage([nvdCve({ id: A }), nvdCve({ id: 'CVE-oops' })]),
    epss: epssCsv(TODAY, { [A]: 0.5, [B]: 7 }),
  });
  expect(errors).toEqual([]);
  expect(feeds).toMatchObject([
    { feed: 'epss', recordsRead: 1, oddRecords: 1 },
    {
      feed: 'nvd',
      recordsRead: 1,
      oddRecordReasons: [expect.stringContaining('entry 2: "CVE-oops" is not a CVE id')],
    },
  ]);
});

it('stores a record with characters that PostgreSQL refuses', async () => {
  const cve = nvdCve({
    id: A,
    description: 'A \0 byte, half a pair \ud83d.',
    vector: 'CVSS:3.1/AV:N\0\ud83d',
  });
  expect((await t.load({ nvd: nvdPage([cve]) })).errors).toEqual([]);
  expect((await t.catalog.find(A)).record.description).toContain('half a pair');
});

describe('an interrupted sync', () => {
  const files = { kev: kev([A]), nvd: nvd(cveIds(900)) };
  const interruptAt = (step, some = files) => {
    const stop = new AbortController();
    const onProgress = (message) => step.test(message) && stop.abort(new Error('Stopped'));
    return expect(t.load(some, { signal: stop.signal, onProgress })).rejects.toThrow('Stopped');
  };

  it('says so, and the next one finishes the work', async () => {
    await interruptAt(/^NVD: 400/);
    expect((await t.catalog.counts()).cves).toBeLessThan(900);
    expect((await t.services.status.jobs()).files).toMatchObject({
      status: 'failed',
      error: expect.stringContaining('interrupted'),
    });
    expect((await t.feedStatus('kev')).succeededAt).not.toBeNull();
    expect((await t.feedStatus('nvd')).succeededAt).toBeNull();

    await t.load(files);
    expect(await t.catalog.counts()).toMatchObject({ cves: 900, kev: 1 });
    expect(await t.changeLog()).toHaveLength(900);
    await t.expectStoredScoresToBeLive();
  });

  it('has its scores repaired without any feed', async () => {
    await t.load({ nvd: nvd([A, B]) });
    await interruptAt(/^KEV: reading/, { kev: kev([A]), epss: epss([B]), nvd: nvd([]) });
    expect((await t.catalog.counts()).kev).toBe(0);

    await t.services.sync.repairScores(new AbortController().signal);
    expect((await t.catalog.counts()).kev).toBe(1);
    await t.expectStoredScoresToBeLive();
  });

  it('shows as failed when its process died', async () => {
    await t.services.sync.journal.begin('daily');
    expect((await t.services.status.jobs()).daily).toMatchObject({
      status: 'failed',
      error: expect.stringContaining('interrupted'),
    });
  });
});
