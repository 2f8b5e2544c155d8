import { examplePath } from '@trisage/testing';
import { createReadStream } from 'node:fs';
import { Readable } from 'node:stream';
import { rank, type RankOptions } from './rank';
import { type RankInput, readRankInput } from './rank-input';
import { NO_INTEL } from './rank-intel';

const now = new Date('2030-01-01T00:00:00Z');
const example = (name: string) => readRankInput(name, createReadStream(examplePath('reports', name)));
const list = (name: string, text: string) => readRankInput(name, Readable.from([Buffer.from(text)]));

async function ranked(inputs: RankInput[], options: Partial<RankOptions> = {}) {
  const ranking = await rank(inputs, NO_INTEL, { now, context: {}, ...options });
  const findings = [];
  for await (const page of ranking.pages()) findings.push(...page);
  return { ...ranking, findings };
}

it("ranks reports and lists together, by the scanner's ratings when nothing else is known", async () => {
  const { findings, reports, bands } = await ranked([
    await example('office-network.nessus'),
    await example('web-shop.trivy.json'),
    await list('ids.txt', 'CVE-2099-0001'),
  ]);
  expect(reports.map(({ format }) => format)).toEqual(['nessus', 'trivy', 'cve-list']);
  const scores = findings.map(({ score }) => score);
  expect(scores).toEqual(scores.toSorted((a, b) => b - a));
  expect(findings[0]?.severity).toBe('critical');
  expect(Object.values(bands).reduce((sum, count) => sum + count)).toBe(findings.length);
  expect(findings.find(({ asset }) => asset === 'ids.txt')).toMatchObject({
    cveIds: ['CVE-2099-0001'],
    band: 'TRACK',
    severity: null,
    dueAt: '2030-03-02T00:00:00.000Z',
  });
});

it('leaves informational findings out unless asked, and counts them', async () => {
  const report = await example('office-network.nessus');
  const [usual, all] = [await ranked([report]), await ranked([report], { informational: true })];
  expect([usual.findings.length, usual.leftOut.informational]).toEqual([14, 6]);
  expect([all.findings.length, all.leftOut.informational]).toEqual([20, 0]);
});

it('ranks a report that is given twice once', async () => {
  const report = await example('web-shop.trivy.json');
  expect((await ranked([report, report])).findings).toEqual((await ranked([report])).findings);
});

it('merges lists only when they belong to one asset', async () => {
  const lists = [await list('a', 'CVE-2020-0001 CVE-2020-0002'), await list('b', 'CVE-2020-0002')];
  expect((await ranked(lists)).findings.map(({ asset }) => asset)).toEqual(['a', 'a', 'b']);
  expect((await ranked(lists, { asset: 'shop' })).findings.map(({ asset }) => asset)).toEqual([
    'shop',
    'shop',
  ]);
});

it('applies the context to reports and lists alike', async () => {
  const inputs = [await example('web-shop.trivy.json'), await list('a', 'CVE-2020-0001')];
  const { findings } = await ranked(inputs, { context: { reachable: false } });
  expect(findings.filter(({ layers }) => layers.exposure < 0)).toHaveLength(11);
});

it('loses nothing between pages', async () => {
  const ids = Array.from({ length: 4_500 }, (_, at) => `CVE-2020-${1000 + at}`);
  expect((await ranked([await list('a', ids.join('\n'))])).findings.map(({ rule }) => rule)).toEqual(ids);
});
