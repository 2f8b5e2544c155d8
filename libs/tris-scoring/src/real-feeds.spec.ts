import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { addDays, type Day } from '@trisage/cve-model';
import { hasSharedData, sharedPath } from '@trisage/testing';
import { score } from './score';
import type { Signals } from './types';

function readEpss(file: string): { cveId: string; epss: { score: number } }[] {
  const text = gunzipSync(readFileSync(sharedPath('feeds/epss', file))).toString();
  return [...text.matchAll(/^(CVE-[\d-]+),([^,]+)/gm)].map(([, cveId = '', value]) => ({
    cveId,
    epss: { score: Number(value) },
  }));
}

function readKevDays(): Map<string, Day> {
  const text = readFileSync(sharedPath('feeds/kev/known_exploited_vulnerabilities.json'), 'utf8');
  const { vulnerabilities } = JSON.parse(text) as { vulnerabilities: { cveID: string; dateAdded: Day }[] };
  return new Map(vulnerabilities.map(({ cveID, dateAdded }) => [cveID, dateAdded]));
}

/** Later KEV entries in the top 1%, 2% and 5%. Ties go against the ranking. */
function caught(rows: { rank: number; exploited: boolean }[]): number[] {
  rows.sort((a, b) => b.rank - a.rank || Number(a.exploited) - Number(b.exploited));
  return [0.01, 0.02, 0.05].map(
    (share) => rows.slice(0, rows.length * share).filter(({ exploited }) => exploited).length,
  );
}

(hasSharedData() ? describe : describe.skip)('on real feeds', () => {
  it.each([
    ['no rating', null],
    ['CVSS 9.8 for every CVE', { score: 9.8 }],
  ])('keeps ACT to 1.5%% and ACT with ATTEND to 6%% of a full EPSS file, with %s', (_name, cvss) => {
    const kevDays = readKevDays();
    const bands = readEpss('epss-retrieved-2026-08-16.csv.gz').map(({ cveId, epss }) => {
      const dateAdded = kevDays.get(cveId);
      return score({ asOf: '2026-08-21', cveId, epss, cvss, kev: dateAdded ? { dateAdded } : null }).band;
    });
    const share = (name: string) => bands.filter((band) => band === name).length / bands.length;
    expect(bands).toHaveLength(360_142);
    expect(share('ACT')).toBeLessThanOrEqual(0.015);
    expect(share('ACT') + share('ATTEND')).toBeLessThanOrEqual(0.06);
  });

  it.each([
    ['2023-10-27', 'epss_scores-2023-10-27.csv.gz', 63, [9, 13, 22], [17, 17, 34]],
    ['2024-04-13', 'epss-retrieved-2024-04-13.csv.gz', 69, [10, 14, 22], [15, 17, 36]],
  ])(
    "catches more of the next year's KEV entries than EPSS alone on %s",
    (asOf, file, total, byEpss, byTris) => {
      const kevDays = readKevDays();
      const listedBy = (cveId: string, day: Day) => (kevDays.get(cveId) ?? '9999') <= day;
      const yearOn = addDays(asOf, 365);
      const rows = readEpss(file)
        .filter(({ cveId }) => !listedBy(cveId, asOf))
        .map(({ cveId, epss }) => ({
          signals: { asOf, cveId, epss } satisfies Signals,
          exploited: listedBy(cveId, yearOn),
        }));
      expect(rows.filter(({ exploited }) => exploited)).toHaveLength(total);
      expect(caught(rows.map(({ signals, exploited }) => ({ rank: signals.epss.score, exploited })))).toEqual(
        byEpss,
      );
      expect(
        caught(rows.map(({ signals, exploited }) => ({ rank: score(signals).exact, exploited }))),
      ).toEqual(byTris);
    },
  );
});
