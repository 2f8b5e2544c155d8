import type { AssetSettings } from '../assets/asset';
import type { Finding } from '../findings/finding';
import { isAdvisory } from '../findings/finding-index';
import { type Decision, isSameRule, rulesOf, type ScannerRule } from './decision';

/** A stored decision, with enough of its finding to recognise that in a report which is not stored. */
export interface KnownDecision {
  location: string;
  rules: ScannerRule[];
  cveIds: string[];
  decision: Decision;
}

export interface KnownAsset extends AssetSettings {
  decisions: KnownDecision[];
}

export function knownDecisionOf({ history, details, handling: { decision } }: Finding): KnownDecision | null {
  return (
    decision && { location: history.location, rules: rulesOf(history), cveIds: details.cveIds, decision }
  );
}

/** By the rules that would merge the two if the report were imported. `known` are those at its location. */
export function decisionFor(
  { history, details }: Pick<Finding, 'history' | 'details'>,
  known: readonly KnownDecision[],
): Decision | null {
  const rules = rulesOf(history);
  const sharesRule = (other: KnownDecision): boolean =>
    other.rules.some((a) => rules.some((b) => isSameRule(a, b)));
  const sharesScanner = (other: KnownDecision): boolean =>
    other.rules.some((a) => rules.some((b) => a.scanner === b.scanner));
  const isSameFlaw = (other: KnownDecision): boolean =>
    details.cveIds.length > 0
      ? other.cveIds.join() === details.cveIds.join() && (isAdvisory(details) || !sharesScanner(other))
      : isAdvisory(details) &&
        other.rules.some(({ rule }) => rule === details.rule || details.aliases.includes(rule));
  return (known.find(sharesRule) ?? known.find(isSameFlaw))?.decision ?? null;
}
