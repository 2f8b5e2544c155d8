import type { Asset, Finding } from '@trisage/finding-model';
import type { AuditedChange } from '@trisage/local/identity';

export function auditOfHandling(
  { previous, next, asset }: { previous: Finding; next: Finding; asset: Asset },
  reason: string | undefined,
): AuditedChange {
  const isOverride = previous.handling.override?.at !== next.handling.override?.at;
  const handlingOf = ({
    state,
    band,
    dueAt,
    handling: { assignedTo, ticket, decision, override },
  }: Finding): object => ({
    state,
    assignee: assignedTo,
    ticket,
    // So that a search for a CVE finds what was decided about it.
    cveIds: next.details.cveIds,
    expiresAt: decision?.expiresAt ?? null,
    ...(decision?.approvedBy && { requestedBy: decision.decidedBy, approvedBy: decision.approvedBy }),
    ...(isOverride && { band, dueAt, overridden: override !== undefined }),
  });
  const subject = `finding ${next.id} on ${asset.name}`;
  return {
    action: isOverride ? 'finding.override' : 'finding.update',
    subject,
    before: handlingOf(previous),
    after: handlingOf(next),
    reason,
  };
}
