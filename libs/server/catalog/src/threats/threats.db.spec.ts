import { score } from '@trisage/tris-scoring';
import {
  actorLinksCsv,
  attackBundle,
  mispActors,
  nvdCve,
  nvdPage,
  osvRecord,
  startPublishers,
} from '@trisage/testing';
import { cveIds, TestCatalog } from '../fixtures/test-catalog';

const t = new TestCatalog();
const [A, B] = cveIds(2);
const records = { 'nvd.json': nvdPage([nvdCve({ id: A }), nvdCve({ id: B })]) };
const heron = (cve, day) =>
  attackBundle([{ id: 'G9001', name: 'Grey Heron', uses: { T1190: `It exploited ${cve}.` } }], day);
const usersOf = async (id) => (await t.catalog.get(id)).actors.map(({ actorName }) => actorName);
const scoreOf = async (id) => score((await t.catalog.get(id)).signals).exact;

it('takes every feed about actors and advisories from its URL, and nothing twice', async () => {
  const mock = await startPublishers();
  try {
    t.pointAt(mock.knowledgeUrls);
    const { errors, feeds } = await t.services.sync.run({ job: 'daily', ecosystems: ['Go'] });
    expect(errors).toEqual([]);
    const read = feeds.filter(({ recordsRead }) => recordsRead > 0).map(({ feed }) => feed);
    expect(read).toEqual(['attack', 'misp-actors', 'techniques', 'ransomware', 'iocs', 'cwe', 'osv']);
    const { documented } = await t.services.actors.matchesOf('CVE-2020-99001', false);
    expect(documented.map(({ actorName }) => actorName).sort()).toEqual(['Test Heron', 'TestLocker']);
    expect(await t.catalog.cvesOfAdvisories(['go-2020-9001'])).toEqual(
      new Map([['GO-2020-9001', ['CVE-2020-99001']]]),
    );

    const revision = await t.catalog.revision();
    await t.services.sync.run({ job: 'daily' });
    expect(await t.catalog.revision()).toBe(revision);
  } finally {
    await mock.close();
  }
});

it('raises a score for documented use, logs it, and follows the newest release only', async () => {
  await t.load(records);
  expect(await t.load({ 'attack.json': heron(A, '2026-02-01') })).toMatchObject({ changed: 1 });
  expect(await scoreOf(A)).toBeGreaterThan(await scoreOf(B));
  await t.load({ 'attack.json': heron(B, '2026-01-01') });
  expect([await usersOf(A), await usersOf(B)]).toEqual([['Grey Heron'], []]);
  expect(await t.load({ 'attack.json': heron(B, '2026-03-01') })).toMatchObject({ changed: 2 });
  expect([await usersOf(A), await usersOf(B)]).toEqual([[], ['Grey Heron']]);
  await t.expectStoredScoresToBeLive();
});

it("keeps an actor's id when another source comes to know it", async () => {
  await t.load({ 'misp.json': mispActors([{ name: 'Grey Heron' }]) });
  const { actor } = await t.services.actors.resolve('grey heron');
  await t.load({ 'attack.json': heron(A) });
  const later = await t.services.actors.get(actor.id);
  expect([later.id, later.sources.length]).toEqual([actor.id, 2]);
});

it("follows an operator's file of links as it is edited, and edited back", async () => {
  const links = (cve) => ({
    'ours.csv': actorLinksCsv([{ actor: 'Intruder 7', cve, evidence: 'Seen in our logs.' }]),
  });
  await t.load({ ...records, ...links(A) });
  await t.load(links(B));
  expect([await usersOf(A), await usersOf(B)]).toEqual([[], ['Intruder 7']]);
  await t.load(links(A));
  expect([await usersOf(A), await usersOf(B)]).toEqual([['Intruder 7'], []]);
});

it.each([
  ['cut off', (galaxy) => JSON.stringify(galaxy(40, 2)).slice(0, -200), /misp\.json.*line 1/],
  ['shrunken', (galaxy) => galaxy(10, 2), /10 entries where the last one listed 40/],
])('keeps the last good actors when a file is %s', async (_name, spoil, cause) => {
  const galaxy = (length, version) =>
    mispActors(
      Array.from({ length }, (_, n) => ({ name: `Actor ${n}` })),
      version,
    );
  await t.load({ 'misp.json': galaxy(40, 1) });
  expect((await t.load({ 'misp.json': spoil(galaxy) })).errors).toEqual([expect.stringMatching(cause)]);
  expect((await t.services.actors.intel()).actors).toHaveLength(40);
  expect(await t.feedStatus('misp-actors')).toMatchObject({
    entries: 40,
    error: expect.stringMatching(cause),
  });
});

it('forgets a withdrawn advisory, and an older copy does not bring it back', async () => {
  const advisory = { id: 'RUSTSEC-2025-0001', aliases: [A] };
  await t.load({
    'new.json': osvRecord({
      ...advisory,
      modified: '2026-02-01T00:00:00Z',
      withdrawn: '2026-02-01T00:00:00Z',
    }),
  });
  await t.load({ 'old.json': osvRecord({ ...advisory, modified: '2026-01-01T00:00:00Z' }) });
  expect((await t.catalog.cvesOfAdvisories([advisory.id])).get(advisory.id)).toEqual([]);
});

it('works out the chain facts of records that a migration marked', async () => {
  await t.load(records);
  await t.platform.database.query(
    'DELETE FROM cve_chain; UPDATE cve_score SET text_digest = 0, chain_role = NULL, wormable = NULL; UPDATE catalog SET scored_for = NULL',
  );
  await t.services.sync.repairScores(new AbortController().signal);
  await t.expectStoredScoresToBeLive();
  expect(await t.platform.database.query('SELECT requires FROM cve_chain')).toEqual([
    { requires: 'none' },
    { requires: 'none' },
  ]);
});
