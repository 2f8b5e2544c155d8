import { type AssetContext, type Band, choicesFor, reaches, TRIS_VERSION } from '@trisage/tris-scoring';
import type { Asset } from '../assets/asset';
import { decisionInForce } from '../decisions/decision';
import { withReportDecision } from '../decisions/report-decision';
import { fixBasisOf } from '../fixes/fix-basis';
import { hasPatch } from '../fixes/patch';
import { assess, isInformational } from './assessment';
import { breachesAfter, isOverdue } from './breaches';
import { type BandClock, clocksAfter, clocksInContext } from './deadline';
import { type EvaluationContext, type Finding, type FindingDraft, isClosed } from './finding';
import { lastPeriod } from './history';
import { clocksUnder, deadlineOfOverride, overrideInForce, withBand } from './override';
import { pastAcceptancesAfter } from './past-acceptances';
import { type Deadline, deadlineUnder, slaCvesOf } from './policy-deadline';

/** Computes a finding's score, state and deadline. It is idempotent. */
export function evaluateFinding(
  draft: FindingDraft,
  asset: Asset,
  evaluation: EvaluationContext,
  previous: Finding | null = null,
): Finding {
  const { intel, now, exceptions, knownFixes, policies = [], isCorrection = false } = evaluation;
  const { id, history, details, handling } = draft;
  const assessment = assess(details, asset.context, intel);
  const { endedAs } = lastPeriod(history);
  // An informational finding keeps its clocks. Otherwise a period as informational would postpone its deadline.
  const hasDeadline = !isInformational(details);
  const clocks = hasDeadline ? clocksOf(draft, assessment.band, asset.context, evaluation) : draft.clocks;
  const basis = fixBasisOf(details, asset, knownFixes);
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
    // A closed finding keeps the deadline that it had, even if the policy has changed since.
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
      get hasPatch() {
        return hasPatch({ details, ...basis });
      },
      patchReleasedOn: details.fixFacts?.patchReleasedOn,
    };
    return deadlineUnder(
      choicesFor(policies, asset.tags),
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
    ...basis,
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

function clocksOf(
  { clocks: held, contextBefore, details, history }: FindingDraft,
  band: Band,
  context: AssetContext,
  { intel, now, importId }: EvaluationContext,
): BandClock[] {
  const bandIn = (other: AssetContext): Band => assess(details, other, intel).band;
  const bandBefore = contextBefore ? bandIn(contextBefore) : band;
  const clocks = bandBefore === band ? held : clocksInContext(held, band, now);
  if (lastPeriod(history).endedAs !== null && clocks.length > 0) return clocks;
  return clocksAfter(clocks, band, now, importId ?? null, () => {
    const bare = band === 'MONITOR' || Object.keys(context).length === 0 ? band : bandIn({});
    return reaches(bare, bandBefore) ? bandBefore : bare;
  });
}
