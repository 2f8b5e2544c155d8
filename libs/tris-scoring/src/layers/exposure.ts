import type { AssetContext } from '../types';

/** How easily an attacker gets at the flaw. Above 1 raises the score; what is not given changes nothing. */
export function exposureFactor({ internet_facing, reachable, compensating_controls }: AssetContext): number {
  return (
    factorOf(internet_facing, { yes: 1.6, no: 0.9 }) *
    factorOf(reachable, { yes: 1.1, no: 0.6 }) *
    factorOf(compensating_controls, { yes: 0.85, no: 1 })
  );
}

function factorOf(flag: boolean | undefined, { yes, no }: { yes: number; no: number }): number {
  if (flag == null) return 1;
  return flag ? yes : no;
}
