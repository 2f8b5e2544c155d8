import { groupBy } from '@trisage/collections';
import type { Hit } from '@trisage/scanner-parsers';
import type { AssetSettings } from '../assets/asset';
import type { Finding } from '../findings/finding';
import { isAdvisory } from '../findings/finding-index';
import { pairHits } from '../findings/hits';
import { type Decision, isSameRule, rulesOf, type ScannerRule } from './decision';

/** A stored decision, with enough of its finding to recognise that in a report which is not stored. */
export interface KnownDecision {
  location: string;
  rules: ScannerRule[];
  cveIds: string[];
  /** For a finding in a file. */
  hits?: Hit[];
  decision: Decision;
}

export interface KnownAsset extends AssetSettings {
  decisions: KnownDecision[];
}

export function knownDecisionOf({ history, details, handling: { decision } }: Finding): KnownDecision | null {
  return (
    decision && {
      location: history.location,
      rules: rulesOf(history),
      cveIds: details.cveIds,
      hits: details.hits,
      decision,
    }
  );
}

/** The stored decision for each of an asset's findings. A hit in a file inherits one only from an unambiguous match. */
export function decisionsFor<Draft extends Pick<Finding, 'history' | 'details'>>(
  drafts: readonly Draft[],
  known: readonly KnownDecision[],
): Map<Draft, Decision | null> {
  const decisions = new Map<Draft, Decision | null>();
  const byLocation = groupBy(known, ({ location }) => location);
  for (const alike of groupBy(
    drafts,
    ({ history, details }) => `${history.location}\0${details.rule}`,
  ).values()) {
    const here = byLocation.get(alike[0]?.history.location ?? '') ?? [];
    const seen = alike.flatMap((draft) => (draft.details.hits ?? []).map((hit) => ({ hit, draft })));
    const [first] = seen;
    // A finding that an earlier release stored has no hits, and stands for all those of its rule.
    const ofRule = first ? here.filter((one) => one.hits && decisionFor(first.draft, [one])) : [];
    const hits = ofRule.flatMap(({ hits: own = [], decision }) =>
      own.map((hit) => ({ hit, decision, isClosed: false })),
    );
    for (const draft of alike) decisions.set(draft, hits.length > 0 ? null : decisionFor(draft, here));
    for (const pair of pairHits(hits, seen))
      if (!pair.isAmbiguous) decisions.set(pair.seen.draft, pair.known.decision);
  }
  return decisions;
}

/** Matches by the rules that an import would use. `known` are the decisions at the finding's location. */
function decisionFor(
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
