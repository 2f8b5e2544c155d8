import type { AuditedChange } from '@trisage/local/admin';
import type { StoredImport } from '../store/imports.table';

export function auditOfImport(
  action: string,
  before: StoredImport | null,
  after: StoredImport | null,
): AuditedChange {
  const factsOf = ({ warnings, severity, ...facts }: StoredImport): object => facts;
  const subject = (after ?? before)?.filename ?? '';
  return { action, subject, before: before && factsOf(before), after: after && factsOf(after) };
}
