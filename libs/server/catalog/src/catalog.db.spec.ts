import {
  cve5Record,
  epssCsv,
  exploitDbCsv,
  kevCatalog,
  kevCsv,
  kevEntry,
  metasploitModules,
  nucleiIndex,
  nvdCve,
  nvdPage,
} from '@trisage/testing';
import { gzipSync } from 'node:zlib';
import { cveIds, TestCatalog, TODAY } from './fixtures/test-catalog';
import { readCounts } from './store/catalog-counts';

const t = new TestCatalog();
const [A, B, C, D] = cveIds(4);
const nvd = (...cves) => nvdPage(cves.map(nvdCve));
const kev = (ids, day = TODAY) =>
  kevCatalog(
    ids.map((id) => kevEntry({ id })),
    day,
  );

describe('which version wins', () => {
  const older = {
    'nvd-1.json': nvd({ id: A, description: 'The old text.', score: 5 }),
    'cve5-1.json': cve5Record({ id: B, title: 'Old title' }),
    'kev-1.json': kev([A], '2026-03-01'),
    'epss-1.csv': epssCsv('2026-03-01', { [A]: 0.1 }),
  };
  const newer = {
    'nvd-2.json.gz': gzipSync(
      JSON.stringify(nvd({ id: A, description: 'The new text.', lastModified: '2026-02-01' })),
    ),
    'cve5-2.json': cve5Record({ id: B, title: 'New title', updated: '2026-02-01' }),
    'kev-2.json': kev([C], '2026-03-02'),
    'epss-2.csv': epssCsv('2026-03-02', { [A]: 0.4 }),
  };

  it.each([
    ['older first', [older, newer]],
    ['newer first', [newer, older]],
    ['together', [{ ...older, ...newer }]],
  ])('keeps the newest records and snapshots: %s', async (_order, folders) => {
    for (const files of folders) expect((await t.load(files)).errors).toEqual([]);

    expect(await t.catalog.find(A)).toMatchObject({
      record: { description: 'The new text.', cvss: { score: 9.8 } },
      kev: null,
      epss: { score: 0.4, day: '2026-03-02' },
      signals: { earlierEpss: { score: 0.1 } },
    });
    expect((await t.catalog.find(B)).record.title).toBe('New title');
    expect(await t.catalog.counts()).toMatchObject({ cves: 3, kev: 1 });
    for (const pageSize of [1, 2, 3])
      expect(await readCounts(t.platform.database, pageSize)).toEqual(await t.catalog.counts());
    await t.expectStoredScoresToBeLive();
  });

  it("takes KEV's CSV over the same day's JSON only if it lists more", async () => {
    const csv = (ids) => kevCsv(ids.map((id) => kevEntry({ id, dateAdded: TODAY })));
    await t.load({ 'kev.json': kev([A, B]) });
    await t.load({ 'kev.csv': csv([A]) });
    expect((await t.catalog.counts()).kev).toBe(2);
    await t.load({ 'kev.csv': csv([A, B, C]) });
    expect((await t.catalog.counts()).kev).toBe(3);
  });
});

describe('what counts as a change', () => {
  const files = {
    'nvd.json': nvd({ id: A }, { id: B }),
    'cve5.json': cve5Record({ id: A }),
    'kev.json': kev([B]),
    'epss.csv': epssCsv('2026-03-08', { [A]: [0.02, 0.5] }),
    'nuclei.json': nucleiIndex([B]),
  };
  beforeEach(() => t.load(files));

  it('changes nothing on a repeat, under the same names or others', async () => {
    const [revision, log] = [await t.catalog.revision(), await t.changeLog()];
    const repeat = await t.load(files);
    const renamed = await t.load(
      Object.fromEntries(Object.entries(files).map(([name, content]) => [`copy-${name}`, content])),
    );

    expect(repeat.feeds.map(({ recordsRead }) => recordsRead)).toEqual([0, 0, 0, 0, 0]);
    expect([repeat.changed, renamed.changed]).toEqual([0, 0]);
    expect([await t.catalog.revision(), await t.changeLog()]).toEqual([revision, log]);
  });

  it('serves a new percentile without calling it a change', async () => {
    const { changed } = await t.load({ 'epss.csv': epssCsv('2026-03-09', { [A]: [0.02, 0.6] }) });
    expect(changed).toBe(0);
    expect((await t.catalog.find(A)).epss.percentile).toBe(0.6);
  });

  it('does not count a new date, even one that makes the other source the newest', async () => {
    const { changed } = await t.load({
      'nvd.json': nvd({ id: A, lastModified: '2026-03-01' }, { id: B, lastModified: '2026-03-01' }),
    });
    expect(changed).toBe(0);
    expect((await t.catalog.find(A)).record.modifiedAt).toBe('2026-03-01T00:00:00.000Z');
  });

  const fixedLater = [
    { vendor: 'Acme', product: 'Gate', versions: [{ version: '1.0', lessThan: '1.5', status: 'affected' }] },
  ];
  it.each([
    ['an EPSS score', epssCsv('2026-03-09', { [A]: [0.02001, 0.5] })],
    ['a description', nvd({ id: A, lastModified: '2026-03-01', description: 'Worse than thought.' })],
    ['a fixed version', cve5Record({ id: A, updated: '2026-03-01', affected: fixedLater })],
    ['an exploit', exploitDbCsv([A])],
    ['a KEV entry', kev([A, B])],
  ])('logs %s', async (_what, feed) => {
    const [revision, log] = [await t.catalog.revision(), await t.changeLog()];
    expect((await t.load({ feed })).changed).toBe(1);
    expect((await t.changeLog()).slice(log.length)).toMatchObject([
      { id: A, day: TODAY, previous_band: expect.any(String) },
    ]);
    expect(await t.catalog.revision()).toBeGreaterThan(revision);
    await t.expectStoredScoresToBeLive();
  });
});

describe('CVEs that only some feeds know', () => {
  it('makes a record from a KEV entry, and logs its going when CISA withdraws it', async () => {
    await t.load({ 'kev.json': kev([A, B, C], '2026-03-01'), 'nvd.json': nvd({ id: B, score: 4 }) });
    expect((await t.catalog.find(A)).record).toMatchObject({
      title: 'Acme Gate Code Injection Vulnerability',
      provenance: { description: 'kev' },
    });
    expect((await t.catalog.counts()).bands.ACT).toBe(3);

    expect((await t.load({ 'kev.json': kev([C]) })).changed).toBe(2);
    expect(await t.catalog.find(A)).toBeNull();
    expect((await t.catalog.find(B)).kev).toBeNull();
    expect(await t.catalog.counts()).toMatchObject({ cves: 2, kev: 1, bands: { ACT: 1 } });
    expect((await t.changeLog()).slice(-2)).toMatchObject([
      { id: A, is_kev: false, previous_band: 'ACT' },
      { id: B, is_kev: false, previous_band: 'ACT' },
    ]);
  });

  it('has no record for a CVE known only to EPSS, but gives its score', async () => {
    await t.load({ 'epss.csv': epssCsv(TODAY, { [A]: 0.7 }) });
    const signals = await t.catalog.signalsOf([A, B]);
    expect(await t.catalog.find(A)).toBeNull();
    expect([signals.get(A).epss, signals.get(B).epss]).toEqual([{ score: 0.7, day: TODAY }, null]);
  });

  it('scores a rejected CVE 0, unless KEV lists it', async () => {
    await t.load({
      'nvd.json': nvd({ id: A, rejected: true }, { id: B, rejected: true }),
      'epss.csv': epssCsv(TODAY, { [A]: 0.9 }),
      'kev.json': kev([B]),
    });
    expect((await t.catalog.find(A)).record.status).toBe('rejected');
    expect((await t.catalog.find(B)).record.status).toBe('published');
    expect(await t.platform.database.query('SELECT score FROM cve_score WHERE rejected')).toEqual([
      { score: 0 },
    ]);
    expect(await t.catalog.counts()).toMatchObject({ cves: 2, rejected: 1, bands: { ACT: 1, MONITOR: 0 } });
  });
});

describe('scores', () => {
  it('measures a rise in EPSS within one model and two weeks', async () => {
    const earlierAfter = async (day, score, model) => {
      await t.load({ 'epss.csv': epssCsv(day, { [A]: score }, model), 'nvd.json': nvd({ id: A }) });
      await t.expectStoredScoresToBeLive();
      return (await t.catalog.find(A)).signals.earlierEpss;
    };
    expect(await earlierAfter('2026-02-01', 0.01, 'v1')).toBeNull();
    expect(await earlierAfter('2026-02-05', 0.3, 'v1')).toEqual({ score: 0.01, day: '2026-02-01' });
    expect(await earlierAfter('2026-02-06', 0.6, 'v2')).toBeNull();
    expect(await earlierAfter('2026-02-07', 0.8, 'v2')).toEqual({ score: 0.6, day: '2026-02-06' });
    expect(await earlierAfter('2026-03-07', 0.9, 'v2')).toBeNull();
  });

  it('keeps stored scores equal to live ones as exploits come and days pass', async () => {
    const files = {
      'nvd.json': nvd(
        { id: A, published: TODAY },
        { id: B, score: null, ssvc: { exploitation: 'active' } },
        { id: C, references: [{ url: 'https://example.com/poc', tags: ['Exploit'] }] },
      ),
      'kev.json': kevCatalog([kevEntry({ id: D, dateAdded: TODAY, ransomware: true })], TODAY),
    };
    await t.load(files);
    await t.load({ 'modules.json': metasploitModules([A]), 'exploits.csv': exploitDbCsv([A, B]) });
    expect((await t.catalog.find(A)).signals.exploit).toEqual({
      maturity: 'weaponised',
      source: 'Metasploit',
    });
    await t.expectStoredScoresToBeLive();

    t.clock.setDay('2026-09-01');
    expect((await t.catalog.find(A)).signals.asOf).toBe(TODAY);
    expect((await t.load(files)).day).toBe('2026-09-01');
    await t.expectStoredScoresToBeLive();
  });
});

describe('replaying past days', () => {
  const entries = [
    kevEntry({ id: A, dateAdded: '2026-02-01' }),
    kevEntry({ id: B, dateAdded: '2026-02-10' }),
  ];
  const files = {
    'kev.json': kevCatalog(entries, '2026-03-01'),
    'epss-1.csv': epssCsv('2026-02-05', { [A]: 0.1 }),
    'epss-2.csv': epssCsv('2026-02-12', { [A]: 0.5 }),
  };

  it('leaves out what was not yet known, and takes it when its day comes', async () => {
    const first = await t.load(files, { asOf: '2026-02-05' });
    expect(first.skipped).toEqual([
      { file: expect.stringContaining('epss-2.csv'), reason: 'it is dated after 2026-02-05' },
    ]);
    expect(await t.catalog.find(A)).toMatchObject({ epss: { score: 0.1 }, signals: { asOf: '2026-02-05' } });
    expect(await t.catalog.find(B)).toBeNull();

    await t.load(files, { asOf: '2026-02-12' });
    expect((await t.catalog.find(A)).epss.score).toBe(0.5);
    expect((await t.changeLog()).at(-1)).toMatchObject({ id: B, day: '2026-02-12', band: 'ACT' });

    await t.load(files);
    expect(await t.catalog.freshness()).toMatchObject({ asOf: TODAY, kevDate: '2026-03-01' });
  });

  it('cuts back the newest of several later KEV files', async () => {
    await t.load(
      { 'a.json': kev([A], '2026-03-01'), 'b.json': kev([A, B], '2026-03-02') },
      { asOf: '2026-02-01' },
    );
    expect((await t.catalog.counts()).kev).toBe(2);
  });

  it("refuses a day before the catalog's own, or far ahead", async () => {
    await t.load(files, { asOf: '2026-02-12' });
    await expect(t.load(files, { asOf: '2026-02-11' })).rejects.toThrow(
      "before the catalog's own day, 2026-02-12",
    );
    await expect(t.load(files, { asOf: '2062-02-12' })).rejects.toThrow('over a year away');
    expect((await t.catalog.freshness()).asOf).toBe('2026-02-12');
  });
});

describe('staleness', () => {
  it('says how to fill an empty catalog', async () => {
    expect(await t.catalog.freshness()).toMatchObject({
      empty: true,
      stale: true,
      asOf: null,
      warning: expect.stringContaining('trisage sync'),
    });
  });

  it("goes by the data's dates, not by the day of the sync", async () => {
    const files = { 'kev.json': kev([A]), 'epss.csv': epssCsv('2026-03-03', { [A]: 0.1 }) };
    await t.load(files);
    expect(await t.catalog.freshness()).toMatchObject({ empty: false, stale: false, warning: null });

    t.clock.setDay('2026-03-11');
    await t.load(files);
    expect(await t.catalog.freshness()).toMatchObject({
      stale: true,
      warning: expect.stringContaining('stale: EPSS data is from 2026-03-03.'),
    });
  });
});

describe('search', () => {
  it('rewrites no search row for a day of EPSS', async () => {
    const rows = () => t.platform.database.query('SELECT * FROM cve_search');
    await t.load({ 'nvd.json': nvd({ id: A }), 'epss.csv': epssCsv('2026-03-09', { [A]: 0.1 }) });
    const before = await rows();
    await t.load({ 'epss.csv': epssCsv(TODAY, { [A]: 0.8 }) });
    expect(before).toHaveLength(1);
    expect(await rows()).toEqual(before);
  });
});
