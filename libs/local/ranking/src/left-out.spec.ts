import type { VexStatement } from '@trisage/finding-model';
import { Readable } from 'node:stream';
import { rank, type Ranking, type RankOptions } from './rank';
import { readRankInput } from './rank-input';
import { NO_INTEL, type RankIntel } from './rank-intel';

const [A, B] = ['CVE-2099-0001', 'CVE-2099-0002'];
const LIST = `${A}\n${B}`;
const REPORT = JSON.stringify({
  SchemaVersion: 2,
  ArtifactName: 'shop:1',
  ArtifactType: 'container_image',
  Results: [
    {
      Target: 'package-lock.json',
      Vulnerabilities: [
        {
          VulnerabilityID: A,
          PkgName: 'gate',
          InstalledVersion: '1.0',
          FixedVersion: '2.0',
          Severity: 'HIGH',
        },
        { VulnerabilityID: B, PkgName: 'door', InstalledVersion: '1.0', Severity: 'HIGH' },
      ],
    },
  ],
});
const INTEL: RankIntel = {
  ...NO_INTEL,
  notesOf: async () => new Map([[A, { title: A, fix: 'Upgrade gate to 2.0' }]]),
};

function clearing(id: string): VexStatement[] {
  return [
    {
      number: 1,
      names: [A],
      products: [{ id, subcomponents: [] }],
      status: 'fixed',
      justification: null,
      note: null,
      madeAt: null,
    },
  ];
}

async function ranked(text: string, options: Partial<RankOptions>): Promise<Ranking & { ids: string[] }> {
  const input = await readRankInput('input', Readable.from([Buffer.from(text)]));
  const ranking = await rank([input], INTEL, { now: new Date('2030-01-01'), context: {}, ...options });
  const ids: string[] = [];
  for await (const page of ranking.pages()) ids.push(...page.flatMap(({ cveIds }) => cveIds));
  return { ...ranking, ids: ids.sort() };
}

it.each([
  ['report', REPORT],
  ['list', LIST],
])('keeps only what is fixable of a %s', async (_, text) => {
  expect(await ranked(text, { onlyFixable: true })).toMatchObject({
    ids: [A],
    leftOut: { unfixable: 1, decided: 0 },
  });
});

it.each([
  ['report', 'pkg:npm/gate@1.0', [B]],
  ['report', 'shop:1', [B]],
  ['report', 'shop:2', [A, B]],
  ['list', 'shop', [B]],
  ['list', 'pkg:npm/gate@1.0', [A, B]],
])('of a %s, a statement about %s leaves %j', async (kind, product, left) => {
  const vex = clearing(product);
  const { ids, leftOut, unmatchedVex, bands } = await (kind === 'list'
    ? ranked(LIST, { vex, asset: 'shop' })
    : ranked(REPORT, { vex }));
  expect([ids, leftOut.decided, unmatchedVex.length]).toEqual([left, 2 - left.length, left.length - 1]);
  expect(Object.values(bands).reduce((sum, count) => sum + count)).toBe(left.length);
});

it('counts what the report itself suppresses', async () => {
  expect(await ranked(REPORT.replace('"PkgName":"door"', '$&,"Status":"not_affected"'), {})).toMatchObject({
    ids: [A],
    leftOut: { suppressed: 1, decided: 0 },
  });
});

it('plans no fix for what a statement clears', async () => {
  expect((await ranked(REPORT, {})).fixPlan().fixes.map(({ action }) => action)).toEqual([
    'Upgrade gate to 2.0',
  ]);
  expect((await ranked(REPORT, { vex: clearing('shop') })).fixPlan()).toEqual({ fixes: [], withoutFix: 1 });
});
