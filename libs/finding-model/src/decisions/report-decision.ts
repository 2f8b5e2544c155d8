import type { Observation, ReportedSuppression } from '../reports/sighting';
import { type Decision, usualExpiryOf } from './decision';

/** With `isDisputed`, another scanner or line shows the finding unsuppressed. */
export type FindingSuppression = ReportedSuppression & { isDisputed: boolean };

export interface Decided {
  decision: Decision | null;
  /** The suppression that was already applied. It is never applied twice, so a decision that ended stays ended. */
  usedSuppression?: string;
}

/** A VEX statement applies to all the sightings. Without one, a sighting that is not suppressed disputes the rest. */
export function suppressionOf(
  sightings: readonly Observation[],
  statement: Observation | undefined,
): FindingSuppression | undefined {
  const all = statement ? [statement] : sightings;
  const stated = all.flatMap(({ suppression }) => suppression ?? []);
  const weakest =
    stated.find(({ isAuthorised }) => !isAuthorised) ??
    stated.find(({ state }) => state === 'accepted') ??
    stated[0];
  return weakest && { ...weakest, isDisputed: stated.length < all.length };
}

/** A report's decision lasts while reports repeat the suppression, and never replaces a person's decision. */
export function withReportDecision(
  { decision, usedSuppression }: Decided,
  suppression: FindingSuppression | undefined,
  knownKevIds: string[],
  now: string,
): Decided {
  const key =
    suppression && !suppression.isDisputed ? `${suppression.state} ${suppression.statement}` : undefined;
  if (key !== undefined && key === usedSuppression) return { decision, usedSuppression };
  const others = decision?.source === 'report' ? null : decision;
  if (key === undefined || !suppression?.isAuthorised) return { decision: others };
  if (others && others.source !== 'exception') return { decision: others, usedSuppression: key };
  const { state, statement, report, justification = null } = suppression;
  return {
    usedSuppression: key,
    decision: {
      state,
      reason: `From the report ${report}: ${statement}`,
      justification: state === 'dismissed' ? justification : null,
      decidedAt: now,
      expiresAt: usualExpiryOf(state, now),
      source: 'report',
      exceptionId: null,
      knownKevIds,
    },
  };
}
