import { policiesFor, type SlaChoice, TRIS_VERSION } from '@trisage/tris-scoring';
import type { Asset } from '../assets/asset';
import { decisionInForce, type RuleException } from '../decisions/decision';
import { type Decided, withReportDecision } from '../decisions/report-decision';
import type { KnownFix } from '../fixes/catalog-fix';
import { type FixBasis, fixBasisOf } from '../fixes/fix-basis';
import { assess, type Assessment, type Intel, isInformational } from './assessment';
import { type Breach, breachesAfter, isOverdue } from './breaches';
import { type BandClock, clocksAfter } from './deadline';
import type { FindingDetails } from './details';
import { type History, lastPeriod } from './history';
import { clocksUnder, deadlineOfOverride, type Override, overrideInForce, withBand } from './override';
import { type PastAcceptance, pastAcceptancesAfter } from './past-acceptances';
import { type Deadline, deadlineUnder, slaCvesOf } from './policy-deadline';

export const FINDING_STATES = ['open', 'fixed', 'accepted', 'dismissed', 'retired'] as const;
export type FindingState = (typeof FINDING_STATES)[number];

/** What people have said about a finding. An import changes only a decision that a report made. */
export interface Handling extends Decided {
  /** Null leaves it with the asset's owner. */
  assignedTo: string | null;
  ticket: string | null;
  override?: Override;
}

export interface Finding extends Assessment, Deadline {
  id: number;
  assetId: number;
  assetName: string;
  /** The asset's, as they stood when the finding was settled. */
  latestScans: Asset['latestScans'];
  state: FindingState;
  history: History;
  details: FindingDetails;
  fixBasis?: FixBasis;
  handling: Handling;
  /** Those of the computed bands, whatever an override says. */
  clocks: BandClock[];
  /** The formula that it was scored by. Absent for TRIS 1.0. */
  trisVersion?: string;
  /** As of when it was settled. */
  overdue: boolean;
  breaches: Breach[];
  pastAcceptances: PastAcceptance[];
}

/** What a finding is judged by, besides its own history. */
export interface Circumstances {
  intel: Intel;
  now: string;
  exceptions: readonly RuleException[];
  /** For the CVEs that `cvesWantingFix` names. Null: the catalog has none. */
  knownFixes?: ReadonlyMap<string, KnownFix | null>;
  /** The import that is being made, if one is. */
  importId?: number;
  /** Without any, deadlines go by band. */
  policies?: readonly SlaChoice[];
  /** The record is being put right, rather than something having happened. */
  isCorrection?: boolean;
}

export type FindingDraft = Pick<Finding, 'id' | 'history' | 'details' | 'handling' | 'clocks'>;

/** Works out a finding's score, state and deadline. Doing it again changes nothing. */
export function settle(
  draft: FindingDraft,
  asset: Asset,
  { intel, now, exceptions, knownFixes, importId, policies = [], isCorrection = false }: Circumstances,
  previous: Finding | null = null,
): Finding {
  const { id, history, details, handling } = draft;
  const assessment = assess(details, asset.context, intel);
  const { endedAs } = lastPeriod(history);
  const isRunning = endedAs === null || draft.clocks.length === 0;
  // A finding keeps its clocks while it is informational, or a spell as such would move its deadline later.
  const hasDeadline = !isInformational(details);
  const clocks =
    hasDeadline && isRunning
      ? clocksAfter(draft.clocks, assessment.band, now, importId ?? null)
      : draft.clocks;
  const subject = { history, kevCveIds: assessment.kevCveIds, tags: asset.tags };
  const { decision: own, usedSuppression } = withReportDecision(
    handling,
    details.suppression,
    assessment.kevCveIds,
    now,
  );
  const decision = decisionInForce(own, subject, exceptions, now);
  const override = overrideInForce(handling.override, assessment.kevCveIds);
  const deadline = (): Deadline => {
    if (!hasDeadline) return { dueAt: null, term: null };
    // A closed finding stays judged by the policy of its day.
    if (
      previous &&
      endedAs &&
      isClosed(previous) &&
      !isCorrection &&
      previous.history.clockStart === history.clockStart
    )
      return { dueAt: previous.dueAt, term: previous.term };
    const chosen = deadlineOfOverride(override, history.clockStart);
    if (chosen) return chosen;
    const facts = {
      severity: details.severity,
      internetFacing: asset.context.internet_facing ?? null,
      cves: slaCvesOf(details.cveIds, intel),
    };
    return deadlineUnder(
      policiesFor(policies, asset.tags),
      facts,
      clocksUnder(override, clocks),
      history.clockStart,
    );
  };
  const finding: Omit<Finding, 'overdue' | 'breaches' | 'pastAcceptances'> = {
    id,
    assetId: asset.id,
    assetName: asset.name,
    latestScans: asset.latestScans,
    state: endedAs ?? decision?.state ?? 'open',
    history,
    details,
    ...fixBasisOf(details, asset, knownFixes),
    handling: {
      assignedTo: handling.assignedTo,
      ticket: handling.ticket,
      decision,
      ...(override && { override }),
      ...(usedSuppression !== undefined && { usedSuppression }),
    },
    clocks,
    trisVersion: TRIS_VERSION,
    ...deadline(),
    ...withBand(assessment, override?.band),
  };
  return {
    ...finding,
    overdue: isOverdue(finding, now),
    breaches: breachesAfter(previous, finding, now, isCorrection),
    pastAcceptances: pastAcceptancesAfter(previous, finding, now),
  };
}

export function lastSeenOf({ trails }: History): string {
  return trails.reduce((latest, { lastSeen }) => (lastSeen > latest ? lastSeen : latest), '');
}

export function isClosed({ state }: Pick<Finding, 'state'>): boolean {
  return state === 'fixed' || state === 'retired';
}
