import { findCveIds } from '@trisage/cve-model';
import { OverlaidCatalog } from '@trisage/local/overlay';
import { CatalogFile, catalogServices } from '@trisage/server/catalog';
import { Clock, Platform, readIntelVersion, Settings } from '@trisage/server/platform';
import {
  enisaDump,
  epssCsv,
  examplePath,
  nvdCve,
  nvdPage,
  osvRecord,
  testDatabase,
  vulnCheckKev,
} from '@trisage/testing';
import { readFileSync } from 'node:fs';
import { mkdtemp, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileIntel, writeIntelFile } from './file-intel';
import { catalogIntel } from './rank-intel';

const [LOG4SHELL, QUIET] = ['CVE-2021-44228', 'CVE-2011-3374'];
const [ENTERED, MARKED, LISTED, IN_ENISA, IN_EPSS, UNKNOWN] = [1, 2, 3, 4, 5, 6].map(
  (n) => `CVE-203${n}-100${n}`,
);
const ADVISORIES = ['GHSA-jfh8-c2jp-5v3q', 'go-2022-0001', 'GHSA-2222-3333-4444'];
const clock = Object.assign(new Clock(), { now: () => new Date('2026-08-23T12:00:00Z') });
let place, platform, catalog, ids;

async function open() {
  platform = await Platform.open(new Settings(place.env), clock);
  catalog = new OverlaidCatalog(platform.database, clock);
}

async function sync(files) {
  const from = await mkdtemp(join(place.dataDir, 'feeds-'));
  for (const [name, content] of Object.entries(files))
    await writeFile(join(from, name), typeof content === 'string' ? content : JSON.stringify(content));
  expect(await catalogServices(platform).sync.run({ job: 'files', from, allowShrink: true })).toMatchObject({
    errors: [],
    skipped: [],
  });
}

const mark = (cveId) =>
  catalog.mark(platform.database, cveId, {
    cveId,
    dateAdded: '2026-08-01',
    reason: null,
    markedBy: 'ada',
    markedAt: '',
  });

function reissuedKev() {
  const held = JSON.parse(readFileSync(examplePath('feeds', 'kev.json'), 'utf8'));
  return { ...held, catalogVersion: '2026.08.22', dateReleased: '2026-08-22T11:00:00Z' };
}

const answersOf = async (intel) => ({
  freshness: await intel.freshness(),
  signals: await intel.signalsOf(ids),
  notes: await intel.notesOf(ids),
  advisories: await intel.cvesOfAdvisories(ADVISORIES),
});

async function answersOfFile(file) {
  return file && answersOf(fileIntel(file, clock)).finally(() => file.close());
}
const whileClosed = async () => answersOfFile(await CatalogFile.open(place.dataDir));
const atThisVersion = async () =>
  answersOfFile(await CatalogFile.openAt(place.dataDir, await readIntelVersion(platform.database)));
const ofDatabase = () => answersOf(catalogIntel(catalog, platform.stopping));

beforeAll(async () => {
  place = await testDatabase({ embedded: true });
  await open();
  await catalogServices(platform).sync.run({ job: 'files', from: examplePath('feeds') });
  await sync({
    'epss.csv': epssCsv('2026-08-19', { [LOG4SHELL]: 0.9, [IN_EPSS]: 0.3 }),
    'enisa.json': enisaDump({ [IN_ENISA]: '2026-01-01' }),
    'vulncheck.json': vulnCheckKev({ [LISTED]: '2026-02-01', [QUIET]: '2026-02-02' }),
    'ghsa.json': osvRecord({ id: ADVISORIES[0], aliases: [LOG4SHELL, 'GO-2022-0001'] }),
  });
  await catalog.enter(platform.database, ENTERED, { title: 'Ours', cvssScore: 9.1 });
  await mark(MARKED);
  const known = findCveIds(await readFile(examplePath('feeds', 'nvd.json'), 'utf8'));
  ids = [...known, ENTERED, MARKED, LISTED, IN_ENISA, IN_EPSS, UNKNOWN];
});
afterAll(async () => {
  await platform.close();
  await place.drop();
});

it.each([
  ['a new record', () => sync({ 'nvd.json': nvdPage([nvdCve({ id: UNKNOWN })]) })],
  [
    'an EPSS score of a CVE with no record',
    () => sync({ 'epss.csv': epssCsv('2026-08-20', { [LOG4SHELL]: 0.9, [IN_EPSS]: 0.4 }) }),
  ],
  ['an advisory', () => sync({ 'ghsa.json': osvRecord({ id: ADVISORIES[2], aliases: [QUIET] }) })],
  ['a mark', () => mark(LOG4SHELL)],
  ['a removed mark', () => catalog.mark(platform.database, MARKED, null)],
  ['an entry', () => catalog.enter(platform.database, QUIET, { title: 'Worse than it looks', cvssScore: 8 })],
  ['a new issue of a feed with the same content', () => sync({ 'kev.json': reissuedKev() })],
])('is not used after %s, and then answers as the database does', async (_change, change) => {
  await writeIntelFile(platform, catalog);
  const before = await atThisVersion();
  expect(before).toEqual(await ofDatabase());
  await change();
  expect(await ofDatabase()).not.toEqual(before);
  expect(await atThisVersion()).toBeNull();
  await writeIntelFile(platform, catalog);
  expect(await atThisVersion()).toEqual(await ofDatabase());
});

it('is used only while the database is closed at the version that it was written from', async () => {
  await writeIntelFile(platform, catalog);
  const answers = await ofDatabase();
  await platform.close();
  expect(await whileClosed()).toEqual(answers);

  await open();
  // So it stays, if the process is killed.
  expect(await whileClosed()).toBeNull();
  await platform.close();
  expect(await whileClosed()).toEqual(answers);

  await open();
  await mark(IN_EPSS);
  await platform.close();
  expect(await whileClosed()).toBeNull();
  await open();
});
