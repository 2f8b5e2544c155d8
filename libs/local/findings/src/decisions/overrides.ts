import {
  type Assessment,
  type Finding,
  isClosed,
  isInformational,
  type Override,
} from '@trisage/finding-model';
import { type Caller, requireRole } from '@trisage/local/identity';
import { invalid } from '@trisage/server/platform';
import { type Band, reaches } from '@trisage/tris-scoring';

/** What is not given stays as it is, and null withdraws it. */
export interface OverrideUpdate {
  band?: Band | null;
  dueAt?: string | null;
  reason?: string;
}

export function changesOverride({ band, dueAt }: OverrideUpdate): boolean {
  return band !== undefined || dueAt !== undefined;
}

export function overrideFrom(
  caller: Caller,
  update: OverrideUpdate,
  finding: Finding,
  { kevCveIds }: Assessment,
  now: string,
): Override | undefined {
  const held = finding.handling.override;
  if (!changesOverride(update)) return held;
  const { band = held?.band ?? null, dueAt = held?.dueAt ?? null, reason } = update;
  if (band === null && dueAt === null) return undefined;

  const field = update.band === undefined ? 'dueAt' : 'band';
  if (isClosed(finding))
    throw invalid(field, `Finding ${finding.id} is ${finding.state}, so it cannot be overridden.`);
  if (!reason) throw invalid('reason', 'A band or a deadline can be overridden only with a reason.');
  if (update.dueAt && update.dueAt <= now) throw invalid('dueAt', 'dueAt must be in the future.');
  if (isInformational(finding.details))
    throw invalid(field, `Finding ${finding.id} is informational, and has no deadline to override.`);
  return { band, dueAt, reason, by: caller.name, at: now, knownKevIds: kevCveIds };
}

/** Making a finding less urgent is a way of accepting its risk, and needs the same role. */
export function refuseEasingWithoutRole(caller: Caller, previous: Finding, next: Finding): void {
  const isLater = previous.dueAt !== null && (next.dueAt === null || next.dueAt > previous.dueAt);
  if (isLater || !reaches(next.band, previous.band))
    requireRole(caller, 'admin', 'Lowering a band or extending a deadline');
}
