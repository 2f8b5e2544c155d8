import { epssCsv, examplePath, kevCatalog, kevEntry, nvdCve, nvdPage } from '@trisage/testing';
import { cveIdOfKey } from '@trisage/cve-model';
import { briefOf } from './cve-brief';
import { cveIds, TestCatalog, TODAY } from './fixtures/test-catalog';

const t = new TestCatalog();
const IDS = cveIds(4);
const [A, B, ONLY_IN_KEV, ONLY_IN_EPSS] = IDS;
const kev = (ids, day) =>
  kevCatalog(
    ids.map((id) => kevEntry({ id })),
    day,
  );
const loadFirstDay = () =>
  t.load({
    'nvd.json': nvdPage([nvdCve({ id: A }), nvdCve({ id: B })]),
    'kev.json': kev([A], '2026-03-08'),
    'epss.csv': epssCsv('2026-03-08', { [A]: 0.1, [ONLY_IN_EPSS]: 0.2 }),
  });

/** Returns the ids whose records had to be merged for it. */
async function expectBriefsOfRecords(ids = IDS) {
  const expected = new Map([...(await t.catalog.findAll(ids))].map(([id, intel]) => [id, briefOf(intel)]));
  const findAll = jest.spyOn(t.catalog, 'findAll');
  expect(await t.services.briefs.findAll(ids)).toEqual({
    revision: await t.catalog.revision(),
    briefs: expected,
  });
  const merged = findAll.mock.calls.flat(2);
  findAll.mockRestore();
  return merged;
}

it('says what the merged records do, without merging them', async () => {
  t.clock.setDay('2026-08-17');
  await t.services.sync.run({ job: 'files', from: examplePath('feeds') });
  await t.services.coverage.set('CVE-2021-44228', {
    title: 'Log4Shell',
    url: 'https://news.test/a',
    published: TODAY,
  });
  const ids = (await t.platform.database.query('SELECT cve_key FROM cve_score')).map((row) =>
    cveIdOfKey(row.cve_key),
  );
  expect(ids.length).toBeGreaterThan(10);
  expect(await expectBriefsOfRecords(ids)).toEqual([]);
});

it('follows the catalog from before its first sync, and through a CVE that comes and goes', async () => {
  await expectBriefsOfRecords();
  await loadFirstDay();
  await expectBriefsOfRecords();
  await t.load({
    'kev.json': kev([A, ONLY_IN_KEV], '2026-03-09'),
    'epss.csv': epssCsv('2026-03-09', { [A]: 0.9 }),
  });
  expect(await expectBriefsOfRecords()).toEqual([]);
  await t.load({ 'kev.json': kev([A, B], TODAY) });
  expect(await expectBriefsOfRecords()).toEqual([]);
});

it('answers while a first sync has stored KEV, but has not yet given the catalog its day', async () => {
  await t.platform.database.query(`ALTER TABLE catalog ADD CONSTRAINT halt CHECK (day IS NULL)`);
  await expect(t.load({ 'kev.json': kev([ONLY_IN_KEV], TODAY) })).rejects.toThrow('halt');
  await t.platform.database.query('ALTER TABLE catalog DROP CONSTRAINT halt');
  expect(await expectBriefsOfRecords()).toEqual([ONLY_IN_KEV]);
});

it('merges the records whose KEV entries a sync has stored but not yet applied', async () => {
  await loadFirstDay();
  await t.platform.database.query(`ALTER TABLE cve_change ADD CONSTRAINT halt CHECK (false) NOT VALID`);
  await expect(t.load({ 'kev.json': kev([A, B, ONLY_IN_KEV], TODAY) })).rejects.toThrow('halt');
  await t.platform.database.query('ALTER TABLE cve_change DROP CONSTRAINT halt');
  expect(await expectBriefsOfRecords()).toEqual([B, ONLY_IN_KEV]);
});

it('merges the records of an earlier release until a sync has written their briefs, which logs no change', async () => {
  await loadFirstDay();
  await t.platform.database.query('UPDATE cve_search SET brief = NULL');
  expect(await expectBriefsOfRecords()).toEqual([A, B]);
  expect(await loadFirstDay()).toMatchObject({ changed: 0 });
  expect(await expectBriefsOfRecords()).toEqual([]);
});
