import { day, words } from '../../shared/format';
import type { Schemas } from '../api';

type Detection = Schemas['FindingDetection'];

const METHODS: Record<NonNullable<Detection['method']>, string> = {
  exploited: 'The scanner got in',
  probed: 'Tested by the scanner',
  local: 'Read from what is installed',
  banner: 'Inferred from a banner or version',
  source: 'Read from code or settings',
};

export const TESTER_METHODS: typeof METHODS = {
  ...METHODS,
  exploited: 'The tester got in',
  probed: 'Confirmed by a test',
};

export function describeDetection({ detection, manual }: Schemas['FindingDetail']): string {
  const { category, method, confidence, distroRating, fixState } = detection;
  return [
    category && words(category),
    method && (manual ? TESTER_METHODS : METHODS)[method],
    confidence && `Confidence: ${confidence}`,
    distroRating && `The distribution rates it ${distroRating}`,
    fixState && fixState !== 'fixed' && `Publisher: ${words(fixState).toLowerCase()}`,
  ]
    .filter(Boolean)
    .join(' · ');
}

export function describeTerm({ state, expiresAt }: Schemas['Decision']): string {
  return `${words(state)}${expiresAt ? ` until ${day(expiresAt)}` : ''}`;
}

export function describeDecision({ state, decision }: Schemas['Finding']): string | null {
  if (!decision) return null;
  const by = decision.exceptionId ? `, by exception ${decision.exceptionId}` : '';
  return `${describeTerm(decision)}${by}${state === decision.state ? '' : ', if it returns'}: ${decision.reason}`;
}

export function describeOverride({
  band,
  dueAt,
  by,
  approvedBy,
  at,
  reason,
  computedBand,
}: Schemas['FindingOverride']): string {
  const set = [band && `${band} in place of ${computedBand}`, dueAt && `due ${day(dueAt)}`].filter(Boolean);
  return `Set to ${set.join(', ')}, by ${by} on ${day(at)}${approvedBy ? `, approved by ${approvedBy}` : ''}: ${reason}`;
}

export function placeOf({ location, line }: Schemas['Finding']): string {
  return line === null ? location : `${location}:${line}`;
}

/** Null where the decision already says it. */
export function describeSuppression({ suppression, decision }: Schemas['Finding']): string | null {
  if (!suppression || decision?.source === 'report') return null;
  const { statement, report, isAuthorised, isDisputed } = suppression;
  const why = isDisputed
    ? 'Another scan shows it unsuppressed.'
    : isAuthorised
      ? ''
      : 'Its uploader’s role could not make that decision.';
  return `${statement} (${report}). ${why}`;
}
