import { NO_INTEL, rank, type RankedFinding, readRankInput } from '@trisage/local/ranking';
import { examplePath } from '@trisage/testing';
import { createReadStream } from 'node:fs';
import { layoutFor } from './ranking-layout';

const NOW = '2099-01-01T00:00:00.000Z';
const findings: RankedFinding[] = [];

beforeAll(async () => {
  for (const name of ['office-network.nessus', 'web-shop.trivy.json']) {
    const input = await readRankInput(name, createReadStream(examplePath('reports', name)));
    const ranking = await rank([input], NO_INTEL, { now: new Date(NOW), context: {} });
    for await (const page of ranking.pages()) findings.push(...page);
  }
});

function lines(rows: RankedFinding[], width: number | null) {
  const layout = layoutFor(rows, NOW, width);
  return (layout.heading() + rows.map(layout.row, layout).join('')).trimEnd().split('\n');
}

it.each([40, 80, 100, 120, 140, 200])('fits a terminal of %i columns', (width) => {
  expect(Math.max(...lines(findings, width).map(({ length }) => length))).toBeLessThanOrEqual(width);
});

it('has columns on a wide terminal, and labelled lines on a narrow one', () => {
  expect(lines(findings, 140)[0]).toMatch(/^BAND +SCORE +ASSET +CVE +WHY +FIX +DEADLINE$/);
  expect(lines(findings, 80).join('\n')).toMatch(
    / CVE-\S+ .*on .+\n +Why .+\n +Fix .+\n +Deadline +\S+ overdue/,
  );
});

it('gives a pipe one line for each finding', () => {
  expect(lines(findings, null)).toHaveLength(findings.length + 1);
});

it.each([80, 140, null])("keeps a report's control characters off the screen (width %s)", (width) => {
  const text = 'a\x1b[2J\x9b1m\u202e\r\x07b';
  const rows = findings.map((row) => ({ ...row, asset: text, location: text, title: text, fix: text }));
  expect(lines(rows, width).join('')).not.toMatch(/[\p{Cc}\u202e]/u);
});
