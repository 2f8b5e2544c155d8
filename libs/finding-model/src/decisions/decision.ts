import type { Justification } from '@trisage/scanner-parsers';
import type { History } from '../findings/history';
import type { ScannerId } from '../reports/scan';

/** In order of precedence. An exception comes last, since its decision is recomputed anyway. */
export const DECISION_SOURCES = ['user', 'vex', 'report', 'exception'] as const;

export const DEFAULT_ACCEPTANCE_DAYS = 90;

export function usualExpiryOf(state: Decision['state'], now: string): string | null {
  return state === 'accepted'
    ? new Date(Date.parse(now) + DEFAULT_ACCEPTANCE_DAYS * 86_400_000).toISOString()
    : null;
}

/** A risk accepted, or a false positive dismissed. */
export interface Decision {
  state: 'accepted' | 'dismissed';
  reason: string;
  justification: Justification | null;
  decidedAt: string;
  /** Who made it, or uploaded its VEX document. Absent for a report's, and for one that release 0.1.0 stored. */
  decidedBy?: string;
  /** The second person, if `decidedBy` had to ask. */
  approvedBy?: string;
  expiresAt: string | null;
  source: (typeof DECISION_SOURCES)[number];
  exceptionId: number | null;
  /** The CVEs that were in KEV when it was made. A later KEV listing ends the decision. */
  knownKevIds: string[];
}

export interface ScannerRule {
  scanner: ScannerId;
  /** Given for a CSV file's rule, which means something else under each mapping. */
  tool?: string | null;
  rule: string;
}

/** One decision for a rule on every asset that has a tag, now or later. */
export interface RuleException {
  id: number;
  tag: string;
  rules: ScannerRule[];
  decision: Decision;
}

export function rulesOf({ trails }: History): ScannerRule[] {
  return trails
    .map(({ scanner, tool, rule }) => ({ scanner, ...(scanner === 'csv' && { tool }), rule }))
    .filter((one, index, all) => all.findIndex((other) => isSameRule(one, other)) === index);
}

export function isSameRule(a: ScannerRule, b: ScannerRule): boolean {
  return a.scanner === b.scanner && a.rule === b.rule && (a.scanner !== 'csv' || a.tool === b.tool);
}

/** Why a decision no longer holds; null while it does. */
export function lapseOf(decision: Decision, kevCveIds: readonly string[], now: string): string | null {
  const listed = kevCveIds.find((id) => !decision.knownKevIds.includes(id));
  if (listed) return `${listed} entered KEV`;
  const { expiresAt } = decision;
  return expiresAt !== null && expiresAt <= now ? `it expired on ${expiresAt.slice(0, 10)}` : null;
}

/** The finding's own decision while it holds, else that of an exception which covers it. */
export function decisionInForce(
  own: Decision | null,
  finding: { history: History; kevCveIds: readonly string[]; tags: readonly string[] },
  exceptions: readonly RuleException[],
  now: string,
): Decision | null {
  const holds = (decision: Decision): boolean => lapseOf(decision, finding.kevCveIds, now) === null;
  if (own && own.source !== 'exception' && holds(own)) return own;
  const covers = ({ tag, rules }: RuleException): boolean =>
    finding.tags.includes(tag) &&
    rules.some((rule) => finding.history.trails.some((trail) => isSameRule(rule, trail)));
  return exceptions.findLast((exception) => covers(exception) && holds(exception.decision))?.decision ?? null;
}
