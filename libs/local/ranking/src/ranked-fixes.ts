import {
  type Finding,
  fixableOf,
  type FixView,
  fixViewOf,
  type Intel,
  planFixes,
  viewOf,
} from '@trisage/finding-model';
import type { ScoredFinding } from './score-findings';

/** A fix of findings that are not stored, and so have no ids. */
export type RankedFix = Omit<FixView, 'findingIds'>;

export function rankFixes(
  scored: readonly ScoredFinding[],
  intel: Intel,
): { fixes: RankedFix[]; withoutFix: number } {
  const byId = new Map(scored.map((one) => [one.finding.id, one]));
  const { fixes, totalRisk, withoutFix } = planFixes(scored.map(({ finding }) => fixableOf(finding)));
  const whyOf = (finding: Finding): string | null => {
    const asset = byId.get(finding.id)?.asset;
    return asset ? viewOf(finding, asset, intel).headline : null;
  };
  const views = fixes.flatMap((fix) => {
    const findings = fix.findingIds.flatMap((id) => byId.get(id)?.finding ?? []);
    return fixViewOf(fix, findings, totalRisk, ({ id }) => byId.get(id)?.asset.owner ?? null, whyOf) ?? [];
  });
  return { fixes: views.map(({ findingIds, ...view }) => view), withoutFix };
}
