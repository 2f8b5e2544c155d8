import type { AuditedChange } from '@trisage/local/identity';
import type { StoredImport } from '../tables/imports.table';

export function auditOfImport(
  action: string,
  before: StoredImport | null,
  after: StoredImport | null,
): AuditedChange {
  const factsOf = ({ warnings, severity, informational, origin, ...facts }: StoredImport): object => facts;
  const subject = (after ?? before)?.filename ?? '';
  return { action, subject, before: before && factsOf(before), after: after && factsOf(after) };
}
