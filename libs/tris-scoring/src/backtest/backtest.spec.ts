import { addDays } from '@trisage/cve-model';
import { backtest, compareRankings, headlineRankings, type History, recordRankings, score } from '../index';
import { seededRandom } from './bootstrap';
import { topChances } from './compare';

const asOf = '2024-04-13';
const ids = Array.from({ length: 1000 }, (_, at) => `CVE-2020-${1000 + at}`);
/** EPSS falls as the place rises. */
const id = (place: number) => ids[place] ?? '';
const on = (days: number) => addDays(asOf, days);
const poc = (days: number) => ({ maturity: 'poc', source: 'index', publishedOn: on(days) }) as const;
const kev = (days: Record<number, number>, ends = 400): History['kev'] => ({
  day: on(ends),
  addedOn: new Map(Object.entries(days).map(([place, after]) => [id(Number(place)), on(after)])),
});

function history(values: Partial<History> = {}): History {
  return {
    epss: { day: asOf, modelVersion: null, scores: new Map(ids.map((id, at) => [id, 0.4 / (at + 1)])) },
    earlierEpss: null,
    kev: kev({ 0: 1, 15: 100, 30: 200, 500: 365, 1: 366 }),
    exploits: new Map(),
    records: new Map(),
    ...values,
  };
}

describe('backtest', () => {
  it("counts the next 365 days' additions at each effort", () => {
    const { headline, outcomes, withRecords } = backtest(history(), asOf);
    expect(headline).toMatchObject({ cves: 1000, laterInKev: 4 });
    expect(headline.rankings.map(({ name, caught }) => [name, ...caught.map(({ value }) => value)])).toEqual([
      ['tris', 1, 2, 3],
      ['epss', 1, 2, 3],
      ['newest', 0, 0, 0],
    ]);
    expect([outcomes.complete, withRecords]).toEqual([true, null]);
  });

  it('leaves out what was in KEV on the day, and counts apart what EPSS lacks', () => {
    const listed = kev({ 0: 0, 1: 1, 5000: 2 }, 364);
    expect(backtest(history({ kev: listed }), asOf)).toMatchObject({
      epss: { alreadyInKev: 1 },
      outcomes: { complete: false, additions: 2, notInEpss: 1 },
      headline: { cves: 999, laterInKev: 1 },
    });
  });

  it("ranks by the servers' score of the dated signals", () => {
    const earlierEpss = { day: on(-7), modelVersion: null, scores: new Map([[id(0), 0.1]]) };
    const { values } = headlineRankings(
      history({ earlierEpss, exploits: new Map([[id(0), [poc(0)]]]) }),
      asOf,
    );
    const signals = { asOf, cveId: id(0), epss: { score: 0.4 }, exploit: poc(0) };
    expect(values[0]?.values[0]).toBe(score({ ...signals, earlierEpss: { score: 0.1, day: on(-7) } }).exact);
  });

  it('ranks the same without later exploits, records and listings', () => {
    const early = [id(2), { publishedOn: asOf, cvss: 9.8 }] as const;
    const then = history({ kev: kev({}), records: new Map([early]) });
    const now = history({
      exploits: new Map([[id(500), [poc(1)]]]),
      records: new Map([early, [id(500), { publishedOn: on(1), cvss: 10 }]]),
    });
    expect(headlineRankings(now, asOf)).toEqual(headlineRankings({ ...then, records: new Map() }, asOf));
    expect(recordRankings(now, asOf)).toEqual(recordRankings(then, asOf));
    expect(recordRankings(now, asOf).cveIds).toEqual([id(2)]);
  });

  it('gives no ratio, and no NaN, when nothing was added', () => {
    const [tris] = backtest(history({ kev: kev({}) }), asOf).headline.rankings;
    expect(tris).toMatchObject({ sum: { value: 0, low: 0, high: 0 }, timesEpss: null });
  });
});

describe('compareRankings', () => {
  it('gives repeatable intervals of the binomial width, and pairs them for a ratio', () => {
    const listed = new Set([...ids.slice(0, 50), ...ids.slice(-50)]);
    const compare = () => compareRankings(headlineRankings(history(), asOf), listed);
    const [tris] = compare().rankings;
    expect(tris?.caught[2]?.value).toBe(50);
    expect(Math.abs((tris?.caught[2]?.low ?? 0) - 40)).toBeLessThanOrEqual(1);
    expect(Math.abs((tris?.caught[2]?.high ?? 0) - 60)).toBeLessThanOrEqual(1);
    expect(tris?.timesEpss).toEqual({ value: 1, low: 1, high: 1 });
    expect(compare()).toEqual(compare());
  });
});

describe('topChances', () => {
  it('shares the places at the cut among those tied there', () => {
    expect(topChances(Float64Array.of(5, 9, 5, 1, 5, 5), [0, 1, 3, 5], [0, 1, 2, 5])).toEqual([
      [0, 0, 0, 0],
      [0, 1, 0, 0],
      [0.25, 1, 0, 0.25],
      [1, 1, 0, 1],
    ]);
  });

  it('fills exactly the places that there are', () => {
    const random = seededRandom(7);
    const values = Float64Array.from(ids, () => Math.floor(random() * 9));
    const [chances = []] = topChances(values, [...ids.keys()], [333]);
    expect(chances.reduce((sum, chance) => sum + chance)).toBeCloseTo(333);
  });
});
