import { writeArchive } from '@trisage/server/platform';
import { type Publishers, startPublishers } from '@trisage/testing';
import { join } from 'node:path';
import { TestCatalog } from '../fixtures/test-catalog';
import { NewEcosystems } from './new-ecosystems';

const t = new TestCatalog();
let mock: Publishers;

const advisory = (id, modified, ...affects) => ({ id, modified: `2026-03-${modified}T00:00:00Z`, affects });
const idsOf = async (key) => (await t.catalog.advisories.affectedOf([key])).map((row) => row.advisory).sort();

async function sync(options = {}) {
  mock.requests.length = 0;
  const { errors } = await t.services.sync.run({ job: 'fresh', ...options });
  return { errors, asked: mock.requests.map(({ path }) => decodeURIComponent(path).replace('/osv/', '')) };
}

beforeEach(async () => {
  mock = await startPublishers({
    osv: [
      advisory('GHSA-old', '01', ['npm', 'a', '2.0.0'], ['Maven', 'acme:a']),
      advisory('GHSA-new', '05', ['npm', 'a']),
      advisory('RHSA-2026:1', '05', ['Red Hat:enterprise_linux:9::baseos', 'a']),
    ],
  });
  t.pointAt({ osv: mock.knowledgeUrls.osv });
});
afterEach(() => mock.close());

it('fetches only the wanted ecosystems, whole the first time and then record by record', async () => {
  expect(await sync()).toEqual({ errors: [], asked: [] });
  await t.catalog.advisories.want(['npm']);
  expect(await sync()).toEqual({ errors: [], asked: ['npm/all.zip'] });
  expect(await t.catalog.advisories.loadedReleases()).toEqual(['npm']);
  const position = await t.catalog.advisories.position();
  expect((await sync()).asked).toEqual(['npm/modified_id.csv', '[EMPTY]/modified_id.csv']);
  expect(await t.catalog.advisories.position()).toBe(position);

  mock.data.osv[0] = advisory('GHSA-old', '06', ['npm', 'b']);
  mock.data.osv[1] = {
    id: 'GHSA-new',
    modified: '2026-03-06T00:00:00.123456789Z',
    withdrawn: '2026-03-06T00:00:00Z',
  };
  expect((await sync({ ecosystems: ['Red Hat'] })).asked.sort()).toEqual([
    'Red Hat/all.zip',
    '[EMPTY]/GHSA-new.json',
    '[EMPTY]/modified_id.csv',
    'npm/GHSA-old.json',
    'npm/modified_id.csv',
  ]);
  expect([await idsOf('npm/a'), await idsOf('npm/b')]).toEqual([[], ['GHSA-old']]);
  expect(await t.catalog.advisories.packagesChangedAfter(position)).toEqual(
    expect.arrayContaining(['npm/a', 'npm/b']),
  );
});

it.each([
  ['a missing archive', 'all.zip', 404],
  ['a sign-in page for the list', 'modified_id', 'html'],
  ['a refused record', 'GHSA-later', 403],
])('reports %s, and loses nothing by it', async (_name, path, fault) => {
  if (path !== 'all.zip') await sync({ ecosystems: ['npm'] });
  mock.data.osv.push(advisory('GHSA-later', '06', ['npm', 'c']), advisory('GHSA-latest', '09', ['npm', 'c']));
  mock.failNext(path, fault);
  expect((await sync({ ecosystems: ['npm'] })).errors).toHaveLength(1);
  expect((await sync()).errors).toEqual([]);
  expect(await idsOf('npm/c')).toEqual(['GHSA-later', 'GHSA-latest']);
});

it('starts one sync for an ecosystem that is wanted for the first time', async () => {
  let started = 0;
  const follower = new NewEcosystems(t.platform, async () => started++);
  for (const wanted of [[], ['npm'], ['npm']]) {
    await t.catalog.advisories.want(wanted);
    await follower.whenCurrent();
  }
  expect(started).toBe(1);
});

it('carries advisories, and which ecosystems are loaded, in a bundle', async () => {
  await sync({ ecosystems: ['npm', 'Red Hat'] });
  const held = async () => {
    const { advisories } = t.catalog;
    return [
      await advisories.loadedReleases(),
      new Set(await advisories.affectedOf(['npm/a', 'Red Hat/a'])),
      await advisories.advisoriesOf(['GHSA-old']),
    ];
  };
  const [before, from] = [await held(), join(t.platform.settings.dataDir, 'advisories.bundle')];
  await writeArchive(from, t.services.bundler.lines());
  await t.reset();
  expect(await t.services.sync.run({ job: 'files', from })).toMatchObject({ errors: [] });
  expect(await held()).toEqual(before);
  expect(before[1].size).toBe(3);
});
