import { Matcher } from '@trisage/advisory-matching';
import { groupBy } from '@trisage/collections';
import { type Finding, findingFixOf, fixableOf, planFixes, VexEvaluator } from '@trisage/finding-model';
import { hasSharedData, sharedPath } from '@trisage/testing';
import { createReadStream, readFileSync } from 'node:fs';
import { scoreFindings } from './score-findings';
import { readRankInput } from './rank-input';
import { NO_ADVISORIES, NO_INTEL } from './rank-intel';
import { ReportFindings } from './report-findings';

interface Expected {
  atMost: number;
  together: string[][];
  apart: [string, string][];
}

const now = '2030-01-01T00:00:00.000Z';
const isThere = hasSharedData();

function labelsIn<T>(file: string): Record<string, T> {
  return isThere ? (JSON.parse(readFileSync(sharedPath('ranking', file), 'utf8')) as Record<string, T>) : {};
}

async function findingsOf(name: string): Promise<Finding[]> {
  const path = name.startsWith('rank/') ? sharedPath('ranking', name.slice(5)) : sharedPath('scans', name);
  const input = await readRankInput(name, createReadStream(path));
  const scanned = new ReportFindings(new Matcher(NO_ADVISORIES), NO_INTEL.cvesOfAdvisories);
  if ('report' in input) await scanned.add(input.report, { filename: name, receivedAt: now });
  const intel = { asOf: '2030-01-01', signals: new Map() };
  const scored = await scoreFindings(scanned, {
    source: NO_INTEL,
    intel,
    now,
    policies: [],
    context: {},
    vex: new VexEvaluator([]),
  });
  return scored.map(({ finding }) => finding).filter(({ dueAt }) => dueAt !== null);
}

(isThere ? describe : describe.skip)('the plans of real reports, against model-labelled ones', () => {
  it('are short enough, and merge what one action closes and nothing else', async () => {
    for (const [name, { atMost, together, apart }] of Object.entries(labelsIn<Expected>('actions.json'))) {
      const findings = await findingsOf(name);
      const { fixes } = planFixes(findings.map(fixableOf));
      const keys = new Map(fixes.flatMap(({ key, findingIds }) => findingIds.map((id) => [id, key])));
      const titled = (titles: string[]): Finding[] =>
        findings.filter(({ details }) => titles.includes(details.title));
      const closers = (title: string): string[] =>
        titled([title]).flatMap(({ id, assetId }) => (keys.has(id) ? `${assetId} ${keys.get(id)}` : []));

      const isTogether = (titles: string[]): boolean =>
        titles.every((title) => closers(title).length > 0) &&
        [
          ...groupBy(
            titled(titles),
            ({ assetId, history }) => `${assetId} ${parseInt(history.location)}`,
          ).values(),
        ].every((group) => new Set(group.map(({ id }) => keys.get(id))).size === 1);
      const isApart = ([a, b]: [string, string]): boolean =>
        closers(a).length > 0 && closers(b).length > 0 && !closers(a).some((one) => closers(b).includes(one));
      expect({
        name,
        tooMany: Math.max(0, fixes.length - atMost),
        split: together.filter((titles) => !isTogether(titles)),
        merged: apart.filter((pair) => !isApart(pair)),
      }).toEqual({ name, tooMany: 0, split: [], merged: [] });
    }
  }, 60_000);

  it('leave out no urgent finding, but for packages whose fix only the catalog knows', async () => {
    for (const [name, { urgent }] of Object.entries(labelsIn<{ urgent: string[] }>('labels.json'))) {
      if (urgent.length === 0) continue;
      const missing = (await findingsOf(name))
        .filter(({ details }) => urgent.includes(details.title) && details.packageName === null)
        .filter((finding) => !findingFixOf(finding).fixAvailable || fixableOf(finding).fixKey === null);
      expect(missing.map(({ details }) => details.title)).toEqual([]);
    }
  }, 60_000);
});
