import {
  type Assessment,
  type Finding,
  isClosed,
  isInformational,
  type Override,
} from '@trisage/finding-model';
import { invalid } from '@trisage/server/platform';
import { type Band, reaches } from '@trisage/tris-scoring';

export type Authors = Pick<Override, 'by' | 'approvedBy'>;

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
  authors: Authors,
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
  return { band, dueAt, reason, ...authors, at: now, knownKevIds: kevCveIds };
}

type Rewritten = { previous: Finding; next: Finding };

export function isPutOff({ previous, next }: Rewritten): boolean {
  return previous.dueAt !== null && (next.dueAt === null || next.dueAt > previous.dueAt);
}

export function isEased(finding: Rewritten): boolean {
  return isPutOff(finding) || !reaches(finding.next.band, finding.previous.band);
}
