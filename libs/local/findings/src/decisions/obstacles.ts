import { type Finding, isClosed } from '@trisage/finding-model';
import type { FindingUpdate } from './decisions';

export interface SkippedFinding {
  id: number;
  reason: string;
}

/** An end date with no state moves the end of an acceptance. */
export function isExtension({ state, expiresAt }: FindingUpdate): boolean {
  return state === undefined && expiresAt !== undefined;
}

/** Why the finding, as it stands, cannot take the update's decision. Null if it can. */
export function obstacleTo(update: FindingUpdate, finding: Finding): string | null {
  const { id, state, handling } = finding;
  const extending = isExtension(update);
  if (update.state === undefined && !extending) return null;
  if (isClosed(finding))
    return `Finding ${id} is ${state}. ${finding.history.manual ? 'Reopen it first.' : 'Only a scan that shows it can open it again.'}`;
  if (extending && state !== 'accepted')
    return `Finding ${id} is ${state}, so it has no acceptance to extend.`;
  const exceptionId = handling.decision?.exceptionId;
  return exceptionId && (extending || update.state === 'open') ? coveredBy(exceptionId) : null;
}

export function coveredBy(exceptionId: number): string {
  return `Exception ${exceptionId} covers this finding. DELETE /api/exceptions/${exceptionId} ends it.`;
}

/** An extension is a new acceptance, for the same reason unless another is given. */
export function withExtension(update: FindingUpdate, { handling }: Finding): FindingUpdate {
  return isExtension(update)
    ? { ...update, state: 'accepted', reason: update.reason ?? handling.decision?.reason }
    : update;
}
