import { cveKey, type Day, daysBetween } from '@trisage/cve-model';
import { score } from '../score';
import { type KnownSignals, knownSignals } from './known-signals';
import type { History, RankingName, Rankings } from './types';

/** Uses no record, since which CVEs have one in a partial copy can give the answer away. */
export function headlineRankings(history: History, asOf: Day): Rankings {
  return ranked(
    [...knownSignals(history, asOf)],
    [
      ['tris', (signals) => score(signals).exact],
      ['epss', ({ epss }) => epss.score],
      ['newest', ({ cveId }) => cveKey(cveId)],
    ],
  );
}

/** The CVEs whose record was published by the day. Its CVSS score is today's, and may have been revised. */
export function recordRankings(history: History, asOf: Day): Rankings {
  const rated = [];
  for (const signals of history.records.size > 0 ? knownSignals(history, asOf) : []) {
    const record = history.records.get(signals.cveId);
    if (!record || record.publishedOn > asOf) continue;
    rated.push({ ...signals, publishedOn: record.publishedOn, cvss: { score: record.cvss } });
  }
  return ranked(rated, [
    ['tris', (signals) => score(signals).exact],
    ['epss', ({ epss }) => epss.score],
    ['newest', ({ publishedOn }) => daysBetween(asOf, publishedOn)],
    ['cvss', ({ cvss }) => cvss.score],
  ]);
}

function ranked<Row extends KnownSignals>(
  rows: readonly Row[],
  rankings: readonly [RankingName, (row: Row) => number][],
): Rankings {
  return {
    cveIds: rows.map(({ cveId }) => cveId),
    values: rankings.map(([name, valueOf]) => ({ name, values: new Float64Array(rows.map(valueOf)) })),
  };
}
