// Ranking an SBOM beside osv-scanner, and a day's advisories and a search on a large estate of SBOMs.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { onBothDatabases } from './databases.mjs';
import { timed, untilIdle, withLocalApp } from './local-app.mjs';
import { medianOf, SHARED, TRISAGE, trisage } from './setting.mjs';

const ADVISORIES = join(SHARED, 'advisories/matching');
const IMAGE = join(SHARED, 'sboms/syft--python-debian11.cdx.json.gz');
const [FEW_ASSETS, MANY_ASSETS] = [200, 2_000];
const [SHARED_COMPONENTS, OWN_COMPONENTS] = [490, 10];
const SBOMS_PER_UPLOAD = 100;
const SEARCHES = ['log4j-core', 'lodash', 'jackson-databind', 'service-7-part-3', 'no-such-package'];

const unzipped = (path) => gunzipSync(readFileSync(path));

/** The same advisories, as the archives that osv-scanner reads offline. */
function makePeerDatabase(work) {
  for (const [ecosystem, file] of Object.entries({ Debian: 'debian', PyPI: 'pypi' })) {
    const lines = String(unzipped(join(ADVISORIES, `osv-${file}.ndjson.gz`)))
      .trim()
      .split('\n');
    const members = lines.map((line) => [`${JSON.parse(line).id}.json`, Buffer.from(line)]);
    mkdirSync(join(work, 'osv-scanner', ecosystem), { recursive: true });
    writeFileSync(
      join(work, 'osv-scanner', ecosystem, 'all.zip'),
      zipSync(Object.fromEntries(members), { level: 1 }),
    );
  }
}

function costOf(env, program, ...args) {
  const { stderr, status } = spawnSync('time', ['-f', '%e %M', program, ...args], {
    env,
    stdio: ['ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
  });
  // osv-scanner exits with 1 when it finds something.
  if (status !== 0 && status !== 1)
    throw new Error(`This needs GNU time and osv-scanner on the path. ${stderr ?? ''}`);
  const [seconds, kilobytes] = stderr.trim().split('\n').at(-1).split(' ').map(Number);
  return { seconds, megabytes: kilobytes / 1024 };
}

function timeRank({ work }, env) {
  const sbom = join(work, 'python.cdx.json');
  writeFileSync(sbom, unzipped(IMAGE));
  const peerEnv = { ...env, OSV_SCANNER_LOCAL_DB_CACHE_DIRECTORY: work };
  const peer = costOf(
    peerEnv,
    'osv-scanner',
    'scan',
    'source',
    '--offline',
    '--all-vulns',
    '--format',
    'json',
    '-L',
    sbom,
  );
  const ours = costOf(env, process.execPath, TRISAGE, 'rank', '--json', sbom);
  for (const [name, { seconds, megabytes }] of Object.entries({ 'osv-scanner': peer, rank: ours }))
    console.log(`${name}: ${seconds} s, ${Math.round(megabytes)} MB.`);
  return [
    ["Ranking an SBOM, times osv-scanner's speed", peer.seconds / ours.seconds, 'at least', 10],
    ["The same, share of osv-scanner's memory", ours.megabytes / peer.megabytes, 'at most', 1],
  ];
}

/** The language packages of all the real SBOMs in JSON. */
function realPackages() {
  const files = readdirSync(join(SHARED, 'sboms')).filter((name) => name.endsWith('.json.gz'));
  const texts = files.map((name) => String(unzipped(join(SHARED, 'sboms', name))));
  return [
    ...new Set(
      texts.flatMap((text) => text.match(/pkg:(?:npm|maven|pypi|golang|nuget)\/[^"?#\\]+@[^"?#\\]+/g) ?? []),
    ),
  ].sort();
}

function sbomOf(packages, asset) {
  const shared = Array.from(
    { length: SHARED_COMPONENTS },
    (_, at) => packages[(asset * 7_919 + at * 101) % packages.length],
  );
  const own = Array.from({ length: OWN_COMPONENTS }, (_, at) => `pkg:npm/service-${asset}-part-${at}@1.0.0`);
  const components = [...shared, ...own].map((purl) => ({ type: 'library', purl }));
  return {
    bomFormat: 'CycloneDX',
    metadata: { component: { type: 'application', name: `service-${asset}` } },
    components,
  };
}

/** From the end of the sync until every new finding is there. */
async function timeAdvisories(app, work, day, assets) {
  const records = Array.from({ length: assets }, (_, asset) => ({
    id: `OSV-2030-${day}-${asset}`,
    modified: '2030-01-01T00:00:00Z',
    database_specific: { severity: 'HIGH' },
    affected: [{ package: { ecosystem: 'npm', name: `service-${asset}-part-${day}` }, versions: ['1.0.0'] }],
  }));
  writeFileSync(join(work, 'day.json'), JSON.stringify(records));
  const [{ total }, before] = [await app.call('findings?limit=1'), await app.probe()];
  trisage(app.env, 'sync', '--from', join(work, 'day.json'));
  while ((await app.call('findings?limit=1')).total < total + assets);
  await untilIdle(app);
  return (await app.probe()).cpuSeconds - before.cpuSeconds;
}

async function measureEstate(app, work, from, to) {
  const packages = realPackages();
  const { seconds } = await timed(async () => {
    for (let first = from; first < to; first += SBOMS_PER_UPLOAD) {
      const sboms = Array.from({ length: SBOMS_PER_UPLOAD }, (_, at) => sbomOf(packages, first + at));
      writeFileSync(join(work, 'sboms.json'), JSON.stringify(sboms));
      await app.upload(join(work, 'sboms.json'));
    }
    await untilIdle(app);
  });
  const times = [];
  for (let round = 0; round < 15; round++)
    for (const q of SEARCHES) times.push((await timed(() => app.call(`components?q=${q}`))).seconds);
  const day = from === 0 ? 0 : 1;
  const figures = { search: medianOf(times), twenty: await timeAdvisories(app, work, day, 20) };
  const { total } = await app.call('findings?limit=1');
  console.log(
    `${to} assets, ${total} findings: ${((seconds * 1000) / (to - from)).toFixed(0)} ms for each SBOM, ${(figures.search * 1000).toFixed(0)} ms for a search, ${figures.twenty.toFixed(1)} CPU s for advisories about 20 assets.`,
  );
  return figures;
}

export function benchComponents(setting) {
  const { work } = setting;
  makePeerDatabase(work);
  return onBothDatabases(setting, async (newDatabase) => {
    const env = await newDatabase('components');
    trisage(env, 'sync', '--from', ADVISORIES);
    const ranking = timeRank(setting, env);
    return withLocalApp(env, async (app) => {
      const [few, many] = [
        await measureEstate(app, work, 0, FEW_ASSETS),
        await measureEstate(app, work, FEW_ASSETS, MANY_ASSETS),
      ];
      const tenTimes = await timeAdvisories(app, work, 2, 200);
      console.log(`${tenTimes.toFixed(1)} CPU s for advisories about 200 assets.`);
      return [
        ...ranking,
        [
          'A search for a package among 2,000 assets, times that among 200',
          many.search / few.search,
          'at most',
          3,
        ],
        [
          'Advisories about 20 assets among 2,000, times that among 200',
          many.twenty / few.twenty,
          'at most',
          3,
        ],
        ['Advisories about 200 assets, times those about 20', tenTimes / many.twenty, 'at most', 12],
      ];
    });
  });
}
