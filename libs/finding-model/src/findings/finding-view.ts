import { compareText } from '@trisage/collections';
import type { Detection } from '@trisage/cve-model';
import type { Severity } from '@trisage/scanner-parsers';
import { type Band, DEFAULT_SLA_HOURS, explain, headline, type Layers, score } from '@trisage/tris-scoring';
import type { AssetSettings } from '../assets/asset';
import { keptOpenBecause } from '../closing/kept-open';
import type { Decision } from '../decisions/decision';
import type { FindingSuppression } from '../decisions/report-decision';
import { type FindingFix, findingFixOf } from '../fixes/finding-fix';
import { type Intel, isUnrated, signalsFor } from './assessment';
import { dueRuleOf } from './breaches';
import type { FindingDetails } from './details';
import { type Finding, type FindingState, lastSeenOf } from './finding';
import { lastPeriod } from './history';
import { type OverrideView, overrideViewOf, overrideWording, scoreWithBand } from './override';

export const UNKNOWN_DETECTION: Required<Detection> = {
  category: null,
  method: null,
  confidence: null,
  distroRating: null,
  fixState: null,
  unrated: false,
};

export type DecisionView = Omit<Decision, 'knownKevIds'>;

export function decisionViewOf({ knownKevIds, ...view }: Decision): DecisionView {
  return view;
}

/** A finding as the API and `trisage rank` show it. */
export interface FindingView extends FindingFix {
  id: number;
  asset: string;
  assetId: number;
  location: string;
  /** For a finding in a file. */
  line: number | null;
  rule: string;
  title: string;
  cveIds: string[];
  worstCve: string | null;
  aliases: string[];
  cweIds: string[];
  /** The scanner's rating. */
  severity: Severity | 'unknown';
  score: number;
  band: Band;
  layers: Layers;
  headline: string;
  reasoning: string;
  /** What the scanner showed on the asset. */
  detection: Required<Detection>;
  override: OverrideView | null;
  isKev: boolean;
  slaHours: number | null;
  dueAt: string | null;
  dueRule: string | null;
  package: string | null;
  installedVersion: string | null;
  owner: string | null;
  assignee: string | null;
  ticket: string | null;
  state: FindingState;
  decision: DecisionView | null;
  /** What a report says against it, whether or not that became its decision. */
  suppression: Omit<FindingSuppression, 'justification'> | null;
  keptOpenBecause: string | null;
  firstSeen: string;
  lastSeen: string;
  fixedAt: string | null;
  scanners: string[];
}

/** `intel` needs only the finding's worst CVE. */
export function viewOf(finding: Finding, { context, owner }: AssetSettings, intel: Intel): FindingView {
  const { details, history, handling } = finding;
  const signals = signalsFor(details, finding.worstCve, intel);
  const { override } = handling;
  const computed = score(signals, context);
  const { score: whole, band, layers } = scoreWithBand(computed, override?.band);
  const reasoning = explain(signals, context);
  const period = lastPeriod(history);
  return {
    id: finding.id,
    asset: finding.assetName,
    assetId: finding.assetId,
    location: history.location,
    line: details.hits?.[0]?.line ?? null,
    rule: details.rule,
    title: details.title,
    cveIds: details.cveIds,
    worstCve: finding.worstCve,
    aliases: details.aliases,
    cweIds: details.cweIds,
    severity: shownSeverityOf(details),
    score: whole,
    band,
    layers,
    headline: headline(signals, context),
    reasoning,
    ...(override && overrideWording(override, computed, reasoning)),
    detection: { ...UNKNOWN_DETECTION, ...details.detection },
    override: override ? overrideViewOf(override, computed) : null,
    isKev: finding.kevCveIds.length > 0,
    slaHours: finding.dueAt === null ? null : (finding.term?.hours ?? DEFAULT_SLA_HOURS[band]),
    dueAt: finding.dueAt,
    dueRule: dueRuleOf(finding),
    package: details.packageName,
    installedVersion: details.installedVersion,
    ...findingFixOf(finding),
    owner,
    assignee: handling.assignedTo ?? owner,
    ticket: handling.ticket,
    state: finding.state,
    decision: handling.decision && decisionViewOf(handling.decision),
    suppression: details.suppression ? suppressionViewOf(details.suppression) : null,
    keptOpenBecause: keptOpenBecause(history),
    firstSeen: (history.periods[0] ?? period).from,
    lastSeen: lastSeenOf(history),
    fixedAt: period.endedAs === 'fixed' ? period.to : null,
    scanners: details.scanners,
  };
}

export function shownSeverityOf(details: FindingDetails): FindingView['severity'] {
  return isUnrated(details) ? 'unknown' : details.severity;
}

function suppressionViewOf({ justification, ...view }: FindingSuppression): FindingView['suppression'] {
  return view;
}

export interface RankKey {
  exactScore: number;
  assetName: string;
  location: string;
  rule: string;
}

export function rankKeyOf({ exactScore, assetName, history, details }: Finding): RankKey {
  return { exactScore, assetName, location: history.location, rule: details.rule };
}

/** The ranking. The findings table sorts by the same columns. */
export function highestFirst(a: RankKey, b: RankKey): number {
  return (
    b.exactScore - a.exactScore ||
    compareText(a.assetName, b.assetName) ||
    compareText(a.location, b.location) ||
    compareText(a.rule, b.rule)
  );
}
