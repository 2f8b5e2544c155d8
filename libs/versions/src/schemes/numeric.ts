import type { Scheme } from './scheme';
import { listKey, numberKey } from './sort-key';

/** CRAN and Hackage have numbers only, and 1.0 comes before 1.0.0. */
export const numeric: Scheme = {
  sortKey: (version) => listKey((version.match(/\d+/g) ?? []).map((number) => numberKey(number))),
};
