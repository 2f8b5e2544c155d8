import { bootstrapOver, type Statistic } from './bootstrap';
import type { Comparison, Rankings } from './types';

const EFFORT_PERCENTS = [1, 2, 5];

/** How many of the CVEs later listed in KEV each ranking has at its top. */
export function compareRankings({ cveIds, values }: Rankings, laterInKev: ReadonlySet<string>): Comparison {
  const listedRows = [...cveIds.keys()].filter((row) => laterInKev.has(cveIds[row] ?? ''));
  const efforts = EFFORT_PERCENTS.map((percent) => {
    const cves = Math.floor((cveIds.length * percent) / 100);
    return { share: percent / 100, cves, byChance: cves && (listedRows.length * cves) / cveIds.length };
  });
  const sizes = efforts.map(({ cves }) => cves);
  const counted = values.map(({ name, values }) => {
    const caught = topChances(values, listedRows, sizes).map(totalOf);
    const sum: Statistic = (cases) => caught.reduce((total, count) => total + count(cases), 0);
    return { name, caught, sum };
  });

  const estimate = bootstrapOver(listedRows.length);
  const byEpss = counted.find(({ name }) => name === 'epss')?.sum;
  const rankings = counted.map(({ name, caught, sum }) => {
    const ratio = byEpss && estimate((cases) => sum(cases) / byEpss(cases));
    const timesEpss = ratio && Number.isFinite(ratio.value + ratio.high) ? ratio : null;
    return { name, caught: caught.map(estimate), sum: estimate(sum), timesEpss };
  });
  return { cves: cveIds.length, laterInKev: listedRows.length, efforts, rankings };
}

function totalOf(chances: readonly number[]): Statistic {
  return (cases) => cases.reduce((total, at) => total + (chances[at] ?? 0), 0);
}

/**
 * For each size of top, each wanted row's chance of being in it if ties fall at random.
 * Any fixed order within a tie, such as by id, would be a second ranking in disguise.
 */
export function topChances(
  values: Float64Array,
  wantedRows: readonly number[],
  sizes: readonly number[],
): number[][] {
  const ascending = values.toSorted();
  return sizes.map((size) => {
    const cut = ascending[ascending.length - size] ?? Infinity;
    const [first, last] = [ascending.indexOf(cut), ascending.lastIndexOf(cut)];
    const above = ascending.length - 1 - last;
    const chanceAtCut = (size - above) / (last - first + 1);
    return wantedRows.map((row) => {
      const value = values[row] ?? -Infinity;
      return value === cut ? chanceAtCut : Number(value > cut);
    });
  });
}
