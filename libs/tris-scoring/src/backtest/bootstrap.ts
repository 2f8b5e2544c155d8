import type { Estimate } from './types';

export const BOOTSTRAP = { rounds: 2000, seed: 1 } as const;

const TAIL = 0.025;

/** A figure over the cases at these positions, which may repeat. */
export type Statistic = (cases: readonly number[]) => number;

/** Every estimate uses the same draws, so that a ratio compares two rankings on the same cases. */
export function bootstrapOver(caseCount: number): (statistic: Statistic) => Estimate {
  const random = seededRandom(BOOTSTRAP.seed);
  const all = Array.from({ length: caseCount }, (_, at) => at);
  const draws = Array.from({ length: BOOTSTRAP.rounds }, () =>
    all.map(() => Math.floor(random() * caseCount)),
  );
  const cut = Math.floor(BOOTSTRAP.rounds * TAIL);
  return (statistic) => {
    const ascending = Float64Array.from(draws, (cases) => statistic(cases)).sort();
    return { value: statistic(all), low: ascending.at(cut) ?? NaN, high: ascending.at(-1 - cut) ?? NaN };
  };
}

/** Mulberry32: numbers from 0 up to 1 that are the same on every run. */
export function seededRandom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}
