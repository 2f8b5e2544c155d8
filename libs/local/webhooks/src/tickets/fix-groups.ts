import { groupBy } from '@trisage/collections';
import { planFixes } from '@trisage/finding-model';
import type { FindingSummary } from '@trisage/local/estate';

/** What one ticket is for: one team's findings that have the same fix. */
export interface FixGroup {
  fix: string;
  team: string | null;
  /** The worst first. */
  findings: FindingSummary[];
}

export function teamKeyOf(team: string | null): string {
  return team?.toLowerCase() ?? '';
}

export function isSameTeam(a: string | null, b: string | null): boolean {
  return teamKeyOf(a) === teamKeyOf(b);
}

/** A finding's fix when it is planned alone. Findings without one are grouped by their rule. */
export function ownFixOf({ fixKey, rule }: FindingSummary): string {
  return fixKey?.split('\t')[0] ?? `no fix for ${rule}`;
}

export function worstFirst(findings: readonly FindingSummary[]): FindingSummary[] {
  return [...findings].sort((a, b) => b.exactScore - a.exactScore || a.id - b.id);
}

/** The group with the worst finding comes first. */
export function fixGroupsOf(findings: readonly FindingSummary[]): FixGroup[] {
  const planned = new Map(
    planFixes(findings).fixes.flatMap(({ findingIds, remedyKey }) => findingIds.map((id) => [id, remedyKey])),
  );
  const fixOf = (finding: FindingSummary): string => planned.get(finding.id) ?? ownFixOf(finding);
  const groups = groupBy(worstFirst(findings), (one) => `${teamKeyOf(one.owner)}\n${fixOf(one)}`);
  return [...groups.values()].flatMap((group) =>
    group[0] ? { fix: fixOf(group[0]), team: group[0].owner, findings: group } : [],
  );
}
