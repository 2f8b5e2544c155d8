import {
  epssCsv,
  examplePath,
  kevCatalog,
  kevEntry,
  nvdCve,
  nvdPage,
  ON_POSTGRES,
  runTrisage,
  spawnTrisage,
  type TestDatabase,
  testDatabase,
} from '@trisage/testing';
import { parse } from 'csv-parse/sync';
import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

const NESSUS = examplePath('reports', 'office-network.nessus');
const [EXPLOITED, QUIET] = ['CVE-2021-44228', 'CVE-2020-0001'];

let database: TestDatabase;
let firstTime: Record<string, string>;
const rank = (args: string[], input = '', env = database.env) => runTrisage(['rank', ...args], env, input);

async function syncFeedsOf(day: string) {
  const folder = join(database.dataDir, day);
  const cves = [
    nvdCve({ id: EXPLOITED, published: '2020-01-01' }),
    nvdCve({ id: QUIET, published: '2020-01-01', score: 3.1 }),
  ];
  await mkdir(folder);
  await writeFile(join(folder, 'nvd.json'), JSON.stringify(nvdPage(cves, { timestamp: day })));
  await writeFile(
    join(folder, 'kev.json'),
    JSON.stringify(kevCatalog([kevEntry({ id: EXPLOITED, dateAdded: '2021-12-10' })], day)),
  );
  await writeFile(join(folder, 'epss.csv'), epssCsv(day, { [EXPLOITED]: 0.97, [QUIET]: 0.001 }));
  expect(await runTrisage(['sync', '--from', folder], database.env)).toMatchObject({ code: 0 });
}

function useDatabase() {
  beforeAll(async () => {
    database = await testDatabase();
    firstTime = { TRISAGE_DATA_DIR: join(database.dataDir, 'unused') };
  });
  afterAll(() => database.drop());
}

describe('before any database exists', () => {
  useDatabase();
  it('ranks, says how to sync, and creates nothing', async () => {
    const { code, stdout, stderr } = await rank([NESSUS], '', firstTime);
    expect(code).toBe(0);
    expect(stdout).toMatch(/^BAND +SCORE +ASSET +CVE +WHY +FIX +DEADLINE$/m);
    expect(stdout).toContain('6 informational findings left out');
    expect(stderr).toMatch(/catalog is empty.*trisage sync/);
    expect(existsSync(join(database.dataDir, 'unused'))).toBe(false);
  });

  it.each([
    [[NESSUS, '--fail-on', 'track'], 'cannot be trusted'],
    [[NESSUS, 'missing.nessus'], 'missing.nessus: there is no such file'],
    [['-'], 'standard input: the file is empty'],
    [['-', '-'], 'only once'],
    [[NESSUS, '--json', '--csv'], 'cannot be used with'],
  ])('exits with 2 for %j', async (args, message) => {
    expect(await rank(args, '', firstTime)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
  });

  it.each(['--json', '--csv', '--only-fixable'])(
    'fails the gate on a CVE that it cannot rule out, with %s',
    async (flag) => {
      expect(
        await rank(['-', flag, '--fail-on', 'ACT', '--allow-stale'], EXPLOITED, firstTime),
      ).toMatchObject({
        code: 1,
        stderr: expect.stringMatching(/as reaching ACT, which cannot be ruled out.*CVE-2021-44228/),
      });
    },
  );

  it.each([
    [[], 0],
    [['--fail-on', 'ACT', '--allow-stale'], 2],
  ])('does not take an SBOM for a clean scan, with %j', async (flags, code) => {
    const sbom = JSON.stringify({ bomFormat: 'CycloneDX', specVersion: '1.5', components: [] });
    expect(await rank(['-', ...flags], sbom, firstTime)).toMatchObject({
      code,
      stdout: expect.not.stringContaining('Nothing to fix'),
      stderr: expect.stringContaining('standard input is not a finished scan'),
    });
  });

  it('writes CSV in which a spreadsheet finds no formula', async () => {
    const { stdout } = await rank(['-', '--csv', '--asset', '=1+1;=2'], QUIET, firstTime);
    expect(stdout).toContain(`,"'=1+1;=2",`);
    expect(parse(stdout, { columns: true })).toMatchObject([{ band: 'TRACK', cveIds: QUIET }]);
  });

  it('keeps its verdict, without complaint, when the reader leaves early', async () => {
    const { child, finished } = spawnTrisage(['rank', '-', '--fail-on', 'track', '--allow-stale'], firstTime);
    child.stdout.once('data', () => child.stdout.destroy());
    child.stdin.end(Array.from({ length: 9_000 }, (_, at) => `CVE-2020-${1000 + at}`).join('\n'));
    expect(await finished).toMatchObject({ code: 1, stderr: expect.not.stringContaining('trisage:') });
  });

  it('answers as an empty database does', async () => {
    const [without, empty] = [await rank([NESSUS, '--json'], '', firstTime), await rank([NESSUS, '--json'])];
    expect(JSON.parse(without.stdout)).toEqual(JSON.parse(empty.stdout));
  });
});

describe('with stale intelligence', () => {
  useDatabase();
  beforeAll(() => syncFeedsOf('2022-01-01'));

  it('judges only with --allow-stale', async () => {
    expect(await rank(['-', '--fail-on', 'ACT', '--markdown'], QUIET)).toMatchObject({
      code: 2,
      stdout: expect.stringContaining('### Trisage: the gate could not decide'),
      stderr: expect.stringContaining('KEV data is from 2022-01-01'),
    });
    expect((await rank(['-', '--fail-on', 'ACT', '--allow-stale'], EXPLOITED)).code).toBe(1);
  });
});

describe('with fresh intelligence', () => {
  useDatabase();
  beforeAll(() => syncFeedsOf(new Date().toISOString().slice(0, 10)));

  it('exits with 1 when a finding reaches the band, and explains it', async () => {
    const { code, stdout, stderr } = await rank(
      ['-', '--json', '--fail-on', 'attend', '--limit', '1'],
      `${QUIET}\n${EXPLOITED}`,
    );
    expect({ code, stderr }).toEqual({ code: 1, stderr: '' });
    expect(JSON.parse(stdout)).toMatchObject({
      reports: [{ format: 'cve-list', totalFindings: 2, severity: { critical: 1, low: 1 } }],
      intel: { stale: false },
      findings: [
        {
          cveIds: [EXPLOITED],
          band: 'ACT',
          reasoning: expect.stringContaining('2021-12-10'),
          fixAvailable: true,
        },
      ],
    });
  });

  it('loads no more of the database than it needs, and answers alike with and without its index', async () => {
    const traced = async () => {
      const env = { ...database.env, NODE_DEBUG: 'module' };
      const { code, stdout, stderr } = await rank([NESSUS, '-', '--csv'], `${QUIET} ${EXPLOITED}`, env);
      const loaded = ['pg', 'typeorm', '@nestjs'].filter((name) => stderr.includes(`/node_modules/${name}/`));
      return { code, loaded, rows: stdout.replace(/\d\d:\d\d:[\d.]+Z/g, '') };
    };
    const first = await traced();
    expect(first).toEqual({
      code: 0,
      loaded: ON_POSTGRES ? ['pg'] : [],
      rows: expect.stringContaining(EXPLOITED),
    });
    await rm(join(database.dataDir, 'database', 'catalog.index'), { force: true });
    expect(await traced()).toEqual({ ...first, loaded: ['pg'] });
  });

  it('exits with 0 when the context takes every finding below the band', async () => {
    const { code, stdout } = await rank(
      ['-', '--fail-on', 'ACT', '--no-reachable', '--asset-criticality', 'low'],
      EXPLOITED,
    );
    expect(stdout).toContain('0 ACT, 1 ATTEND');
    expect(code).toBe(0);
  });
});
