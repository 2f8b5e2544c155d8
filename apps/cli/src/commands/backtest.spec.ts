import { epssCsv, kevCatalog, kevEntry, nvdCve, nvdPage, runTrisage } from '@trisage/testing';
import { mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const EXPLOITED = 'CVE-2020-1000';

let folder: string;
const backtest = (asOf: string, ...flags: string[]) =>
  runTrisage(['backtest', '--as-of', asOf, '--from', folder, ...flags], {
    TRISAGE_DATA_DIR: join(folder, 'data'),
  });

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'trisage-backtest-'));
  const scores = Array.from(
    { length: 200 },
    (_, at) => [`CVE-2020-${1000 + at}`, (200 - at) / 1000] as const,
  );
  const kev = kevCatalog([kevEntry({ id: EXPLOITED, dateAdded: '2024-05-01' })], '2024-06-01');
  const records = nvdPage([nvdCve({ id: EXPLOITED, published: '2020-01-01' })]);
  await writeFile(join(folder, 'epss.csv'), epssCsv('2024-04-12', Object.fromEntries(scores)));
  await writeFile(join(folder, 'kev.json'), JSON.stringify(kev));
  await writeFile(join(folder, 'nvd.json'), JSON.stringify(records));
});

afterAll(() => rm(folder, { recursive: true }));

describe('trisage backtest', () => {
  it('prints the tables and their limits, and makes no database', async () => {
    const { code, stdout } = await backtest('2024-04-13');
    expect(code).toBe(0);
    expect(stdout).toMatch(/^TRIS +1 \(1-1\) +1 \(1-1\) +1 \(1-1\) +3 +1\.00/m);
    expect(stdout.replace(/\s+/g, ' ')).toMatch(
      /EPSS file of 2024-04-12.*KEV file ends on 2024-06-01.*Left out as undated.*with hindsight.*CVSS alone/,
    );
    expect(await readdir(folder)).not.toContain('data');
  });

  it('prints JSON', async () => {
    expect(JSON.parse((await backtest('2024-04-13', '--json')).stdout)).toMatchObject({
      epss: { day: '2024-04-12' },
      outcomes: { complete: false },
      headline: { cves: 200, laterInKev: 1 },
      withRecords: { cves: 1 },
    });
  });

  it.each([
    ['2024-01-01', 'The nearest is of 2024-04-12'],
    ['2024-07-01', 'needs a KEV file from after 2024-07-01'],
    ['yesterday', 'YYYY-MM-DD'],
  ])('refuses the day %s', async (asOf, message) => {
    expect(await backtest(asOf)).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
  });
});
