import { policiesFor, TRIS_VERSION } from '@trisage/tris-scoring';
import type { Asset } from '../assets/asset';
import { decisionInForce } from '../decisions/decision';
import { withReportDecision } from '../decisions/report-decision';
import { fixBasisOf } from '../fixes/fix-basis';
import { assess, isInformational } from './assessment';
import { breachesAfter, isOverdue } from './breaches';
import { clocksAfter } from './deadline';
import { type Circumstances, type Finding, type FindingDraft, isClosed } from './finding';
import { lastPeriod } from './history';
import { clocksUnder, deadlineOfOverride, overrideInForce, withBand } from './override';
import { pastAcceptancesAfter } from './past-acceptances';
import { type Deadline, deadlineUnder, slaCvesOf } from './policy-deadline';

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
