import { seededRandom } from './random';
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
