import type { ExploitMaturity } from '@trisage/cve-model';
import { impactOf } from '../rating';
import type { Signals } from '../types';

const MATURITY_POINTS: Record<ExploitMaturity, number> = { poc: 3, template: 5, weaponised: 7 };

/** How ready for use the best public exploit is. */
export function validationPoints({ exploit }: Signals, rating: number): number {
  return exploit ? impactOf(rating) * MATURITY_POINTS[exploit.maturity] : 0;
}
