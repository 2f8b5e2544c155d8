import type { Decision, Finding } from '@trisage/finding-model';
import type { ApprovalRules } from '@trisage/local/identity';
import type { RequestedChange } from '@trisage/local/requests';
import { invalid } from '@trisage/server/platform';
import { refuseOverLimit, usualEndOfAcceptance } from './acceptance-limit';
import { type Authors, changesOverride } from './overrides';

const DECISION_FIELDS = ['reason', 'justification', 'tag'] as const;

/** In whose name, and under which settings, a decision is made. */
export interface Terms {
  authors: Authors;
  rules: ApprovalRules;
}

export function decisionFrom(
  { authors: { by, approvedBy }, rules }: Terms,
  update: RequestedChange,
  finding: Finding,
  knownKevIds: string[],
  now: string,
): Decision | null {
  const { state, reason, justification = null, source = 'user' } = update;
  if (state === undefined) {
    const stray = DECISION_FIELDS.find(
      (field) => update[field] !== undefined && !(field === 'reason' && changesOverride(update)),
    );
    if (stray) throw invalid('state', `${stray} goes with state, which must then be accepted or dismissed.`);
    return finding.handling.decision;
  }

  if (state === 'open') return null;

  if (!reason) throw invalid('reason', `A finding can be ${state} only with a reason.`);
  if (justification && state !== 'dismissed')
    throw invalid('justification', 'justification goes only with a dismissal.');
  const expiresAt = update.expiresAt ?? (state === 'accepted' ? usualEndOfAcceptance(rules, now) : null);
  if (expiresAt !== null && expiresAt <= now) throw invalid('expiresAt', 'expiresAt must be in the future.');
  if (state === 'accepted' && expiresAt) refuseOverLimit('expiresAt', expiresAt, rules, now);
  return {
    state,
    reason,
    justification,
    decidedAt: now,
    decidedBy: by,
    ...(approvedBy !== undefined && { approvedBy }),
    expiresAt,
    source,
    exceptionId: null,
    knownKevIds,
  };
}
