import { DEFAULT_ACCEPTANCE_DAYS } from '@trisage/finding-model';
import type { ApprovalRules } from '@trisage/local/identity';
import { invalid } from '@trisage/server/platform';

function daysAfter(now: string, days: number): string {
  return new Date(Date.parse(now) + days * 86_400_000).toISOString();
}

export function usualEndOfAcceptance({ longestAcceptanceDays }: ApprovalRules, now: string): string {
  return daysAfter(now, Math.min(DEFAULT_ACCEPTANCE_DAYS, longestAcceptanceDays ?? Infinity));
}

/** Counted in whole days, since a day that is given holds through its end. */
export function refuseOverLimit(field: string, end: string, rules: ApprovalRules, now: string): void {
  const days = rules.longestAcceptanceDays;
  if (days === null) return;
  const lastDay = daysAfter(now, days).slice(0, 10);
  if (end.slice(0, 10) > lastDay)
    throw invalid(
      field,
      `${field} must be ${lastDay} or earlier, since a risk can be accepted for ${days} days at most.`,
    );
}
