import { lapseOf } from '../decisions/decision';
import { isInformational, signalsFor } from './assessment';
import { type EvaluationContext, type Finding, isClosed } from './finding';
import { lastPeriod } from './history';
import { type AssetContext, explain, TRIS_VERSION } from '@trisage/tris-scoring';
import type { Override } from './override';

export const LOGGED_CHANGES = [
  'new',
  'fixed',
  'reopened',
  'entered_act',
  'entered_kev',
  'accepted',
  'dismissed',
  'decision_ended',
  'rescored',
  'overridden',
  'override_ended',
] as const;

export interface Change {
  type: (typeof LOGGED_CHANGES)[number];
  reason: string;
  /** For `fixed` and `reopened`, the time of the scan that did it. */
  scanTime: string | null;
}

/** The changes to log between two states of a finding, each with its reason. */
export function changesBetween(
  previous: Finding | null,
  next: Finding,
  context: AssetContext,
  { intel, now, isRematch }: EvaluationContext,
): Change[] {
  if (isInformational(next.details)) return [];
  const period = lastPeriod(next.history);
  const reasons = manualReasons(next) ?? (isRematch ? rematchReasons(next) : scanReasons(next));
  const change = (type: Change['type'], reason: string, scanTime: string | null = null): Change => ({
    type,
    reason,
    scanTime,
  });

  if (!previous || isInformational(previous.details)) {
    if (isClosed(next)) return [];
    const { decision } = next.handling;
    return [change('new', reasons.new), ...(decision ? [change(decision.state, decision.reason)] : [])];
  }
  if (isClosed(next)) {
    const isNewlyFixed = next.state === 'fixed' && !isClosed(previous);
    return isNewlyFixed ? [change('fixed', reasons.fixed, period.to)] : [];
  }

  const changes: Change[] = [];
  if (isClosed(previous) && next.history.periods.length > 1) {
    changes.push(change('reopened', reasons.reopened, period.from));
  }
  for (const id of next.kevCveIds.filter((listed) => !previous.kevCveIds.includes(listed))) {
    changes.push(
      change('entered_kev', `CISA added ${id} to KEV on ${intel.signals.get(id)?.kev?.dateAdded}.`),
    );
  }
  const [oldOverride, override] = [previous.handling.override, next.handling.override];
  if (override && override.at !== oldOverride?.at)
    changes.push(change('overridden', describeOverride(override)));
  else if (oldOverride && !override)
    changes.push(change('override_ended', 'Its band and deadline are computed again.'));
  if (next.band === 'ACT' && previous.band !== 'ACT') {
    const rise = `from ${Math.round(previous.exactScore)} to ${Math.round(next.exactScore)}`;
    const why = override?.band
      ? describeOverride(override)
      : explain(signalsFor(next.details, next.worstCve, intel), context);
    changes.push(
      isByNewFormula(previous, next)
        ? change('rescored', `TRIS ${TRIS_VERSION} raised its score ${rise}. ${why}`)
        : change('entered_act', `Its score rose ${rise}. ${why}`),
    );
  }
  const [before, after] = [previous.handling.decision, next.handling.decision];
  if (after && (after.decidedAt !== before?.decidedAt || after.state !== before.state)) {
    changes.push(change(after.state, after.reason));
  } else if (before && !after) {
    const cause = lapseOf(before, next.kevCveIds, now) ?? 'the decision was withdrawn';
    changes.push(change('decision_ended', `It is no longer ${before.state}: ${cause}.`));
  }
  return changes;
}

type Reasons = Record<'new' | 'fixed' | 'reopened', string>;

function manualReasons({ history: { manual, periods } }: Finding): Reasons | undefined {
  return (
    manual && {
      new: `Entered by ${manual.enteredBy}; found on ${periods[0]?.from.slice(0, 10)}.`,
      fixed: `Closed by ${manual.by}: ${manual.note}`,
      reopened:
        manual.note === null ? 'Its asset is in use again.' : `Reopened by ${manual.by}: ${manual.note}`,
    }
  );
}

function scanReasons({ details, history }: Finding): Reasons {
  const { from, to } = lastPeriod(history);
  return {
    new: `Found by ${details.scanners.join(' and ')}; first seen on ${from.slice(0, 10)}.`,
    fixed: `The scan of ${to?.slice(0, 10)} covered the asset and no longer showed it.`,
    reopened: `The scan of ${from.slice(0, 10)} showed it again.`,
  };
}

function rematchReasons({ details: { rule, packageName, installedVersion } }: Finding): Reasons {
  const component = `${packageName} ${installedVersion}`;
  return {
    new: `The advisory ${rule} was loaded or corrected, and covers ${component}, which the asset runs.`,
    fixed: `The advisory ${rule} was corrected or withdrawn, and no longer covers ${component}.`,
    reopened: `The advisory ${rule} covers ${component} again.`,
  };
}

/** The score moved because the formula changed or detection data first arrived, which must not raise an alert. */
function isByNewFormula(previous: Finding, next: Finding): boolean {
  if (next.kevCveIds.some((id) => !previous.kevCveIds.includes(id))) return false;
  const isFirstEvidence = previous.details.isDetectionInferred === true && !next.details.isDetectionInferred;
  return (
    previous.trisVersion !== next.trisVersion ||
    (isFirstEvidence && previous.details.severity === next.details.severity)
  );
}

function describeOverride({ band, dueAt, by, reason }: Override): string {
  const set = [band && `the band to ${band}`, dueAt && `the deadline to ${dueAt.slice(0, 10)}`];
  return `Override by ${by}, setting ${set.filter(Boolean).join(' and ')}: ${reason}`;
}

/** Whether a logged change still fits the finding's history, once that has been replayed. */
export function stillHolds({ type, scanTime }: Change, { history: { periods } }: Finding): boolean {
  if (type === 'fixed') return periods.some(({ to, endedAs }) => endedAs === 'fixed' && to === scanTime);
  return type !== 'reopened' || periods.slice(1).some(({ from }) => from === scanTime);
}
