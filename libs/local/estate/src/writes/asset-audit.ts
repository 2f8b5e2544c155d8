import { type Asset, settingsOf } from '@trisage/finding-model';
import type { AuditedChange } from '@trisage/local/identity';

export function auditOfSettings(before: Asset | undefined, after: Asset): AuditedChange {
  return {
    action: 'asset.update',
    subject: after.name,
    before: before && settingsOf(before),
    after: settingsOf(after),
  };
}
