import { distinct, groupBy } from '@trisage/collections';
import type { Hit } from '@trisage/scanner-parsers';
import { isSameRule, rulesOf, type ScannerRule } from '../decisions/decision';
import type { Finding } from './finding';
import { isAdvisory } from './finding-index';
import { pairHits } from './hits';

type Drafted = Pick<Finding, 'history' | 'details'>;

/** Enough of a finding to recognise it in a report which is not stored. */
export interface KnownFinding {
  location: string;
  rules: ScannerRule[];
  cveIds: string[];
  /** For a finding in a file. */
  hits?: Hit[];
}

export function knownFindingOf({ history, details }: Drafted): KnownFinding {
  return { location: history.location, rules: rulesOf(history), cveIds: details.cveIds, hits: details.hits };
}

/** Two findings can be the same only if they share one of these. */
export function namesOf({ rules, cveIds }: KnownFinding, aliases: readonly string[] = []): string[] {
  return distinct([...rules.map(({ rule }) => rule), ...cveIds.slice(0, 1), ...aliases]);
}

/** Which known finding each of an asset's findings is. A hit in a file is recognised only by an unambiguous match. */
export function recognise<Draft extends Drafted, Known extends KnownFinding>(
  drafts: readonly Draft[],
  known: readonly Known[],
): Map<Draft, Known | undefined> {
  const found = new Map<Draft, Known | undefined>();
  const index = groupBy(
    known.flatMap((one) => namesOf(one).map((name) => ({ key: `${one.location}\0${name}`, one }))),
    ({ key }) => key,
  );
  const candidatesFor = (draft: Draft): Known[] =>
    distinct(
      namesOf(knownFindingOf(draft), draft.details.aliases)
        .flatMap((name) => index.get(`${draft.history.location}\0${name}`) ?? [])
        .map(({ one }) => one),
    );

  for (const alike of groupBy(
    drafts,
    ({ history, details }) => `${history.location}\0${details.rule}`,
  ).values()) {
    const seen = alike.flatMap((draft) => (draft.details.hits ?? []).map((hit) => ({ hit, draft })));
    const [first] = seen;
    // A finding that an earlier release stored has no hits, and stands for all those of its rule.
    const ofRule = first
      ? candidatesFor(first.draft).filter((one) => one.hits && sameAs(first.draft, [one]))
      : [];
    const hits = ofRule.flatMap((one) => (one.hits ?? []).map((hit) => ({ hit, one, isClosed: false })));
    for (const draft of alike)
      found.set(draft, hits.length > 0 ? undefined : sameAs(draft, candidatesFor(draft)));
    for (const pair of pairHits(hits, seen))
      if (!pair.isAmbiguous) found.set(pair.seen.draft, pair.known.one);
  }
  return found;
}

/** Matches by the rules that an import would use. `known` are at the finding's location. */
function sameAs<Known extends KnownFinding>(
  { history, details }: Drafted,
  known: readonly Known[],
): Known | undefined {
  const rules = rulesOf(history);
  const sharesRule = (other: Known): boolean => other.rules.some((a) => rules.some((b) => isSameRule(a, b)));
  const sharesScanner = (other: Known): boolean =>
    other.rules.some((a) => rules.some((b) => a.scanner === b.scanner));
  const isSameFlaw = (other: Known): boolean =>
    details.cveIds.length > 0
      ? other.cveIds.join() === details.cveIds.join() && (isAdvisory(details) || !sharesScanner(other))
      : isAdvisory(details) &&
        other.rules.some(({ rule }) => rule === details.rule || details.aliases.includes(rule));
  return known.find(sharesRule) ?? known.find(isSameFlaw);
}
