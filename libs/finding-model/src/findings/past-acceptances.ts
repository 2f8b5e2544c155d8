import type { Finding, PastAcceptance } from './finding';
import { lastPeriod } from './history';

/** The acceptances that have ended, cut to the times at which the flaw was there. */
export function pastAcceptancesAfter(
  previous: Finding | null,
  next: Pick<Finding, 'state' | 'handling' | 'history'>,
  now: string,
): PastAcceptance[] {
  if (!previous) return [];
  const held = previous.state === 'accepted' ? previous.handling.decision : null;
  const goesOn = next.state === 'accepted' && next.handling.decision?.decidedAt === held?.decidedAt;
  const ended =
    held && !goesOn
      ? [{ from: later(held.decidedAt, lastPeriod(previous.history).from), to: earlier(now, held.expiresAt) }]
      : [];
  return [...previous.pastAcceptances, ...ended]
    .flatMap(({ from, to }) =>
      next.history.periods.map((period) => ({ from: later(from, period.from), to: earlier(to, period.to) })),
    )
    .filter(({ from, to }) => from < to);
}

function later(a: string, b: string): string {
  return b > a ? b : a;
}

function earlier(a: string, b: string | null): string {
  return b !== null && b < a ? b : a;
}
