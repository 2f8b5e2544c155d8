import type { Asset, Finding } from '@trisage/finding-model';
import type { AuditedChange } from '@trisage/local/admin';

export function auditOfHandling(
  { previous, next, asset }: { previous: Finding; next: Finding; asset: Asset },
  reason: string | undefined,
): AuditedChange {
  const handlingOf = ({ state, handling: { assignedTo, ticket, decision } }: Finding): object => ({
    state,
    assignee: assignedTo,
    ticket,
    expiresAt: decision?.expiresAt ?? null,
  });
  const subject = `finding ${next.id} on ${asset.name}`;
  return { action: 'finding.update', subject, before: handlingOf(previous), after: handlingOf(next), reason };
}
