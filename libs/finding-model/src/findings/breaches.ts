import { deadlineOf } from './deadline';
import type { Breach, Finding } from './finding';
import type { History } from './history';
import { clocksUnder } from './override';

type Timed = Pick<Finding, 'state' | 'dueAt' | 'term' | 'clocks' | 'history' | 'handling'>;

export function dueRuleOf({ dueAt, term, clocks, history, handling }: Timed): string | null {
  if (term || dueAt === null) return term?.rule ?? null;
  return deadlineOf(clocksUnder(handling.override, clocks), history.clockStart)?.rule ?? null;
}

export function isOverdue({ state, dueAt }: Pick<Finding, 'state' | 'dueAt'>, now: string): boolean {
  return state === 'open' && dueAt !== null && dueAt < now;
}

/** Whether the current deadline was breached. A breach from before the finding was fixed and came back is ignored. */
export function isBreached({ breaches, history }: Pick<Finding, 'breaches' | 'history'>): boolean {
  return breaches.some(({ dueAt }) => dueAt >= history.clockStart);
}

/**
 * A finding gets at most one breach for each deadline. A change of policy does not remove it. It is removed
 * only if a report shows that the flaw was fixed in time, or the import that set the deadline is undone.
 */
export function breachesAfter(
  previous: Finding | null,
  next: Timed,
  now: string,
  isCorrection: boolean,
): Breach[] {
  const { history } = next;
  const undone = isCorrection && previous?.dueAt !== next.dueAt ? previous?.dueAt : null;
  const holds = ({ dueAt }: Breach): boolean => dueAt !== undone && outlasted(history, dueAt);
  const breaches = previous?.breaches.filter(holds) ?? [];
  // The previous state is checked first, since its deadline may have passed after it was last evaluated.
  for (const finding of previous ? [previous, next] : [next]) {
    if (finding.dueAt === null || !isOverdue(finding, now)) continue;
    const breach = { dueAt: finding.dueAt, rule: dueRuleOf(finding) ?? '' };
    if (holds(breach) && !isBreached({ breaches, history: finding.history })) breaches.push(breach);
  }
  return breaches;
}

function outlasted({ periods, clockStart }: History, dueAt: string): boolean {
  const ofItsClock = dueAt < clockStart ? periods.filter(({ from }) => from < clockStart) : periods;
  return ofItsClock.some(({ to }) => to === null || to > dueAt);
}
