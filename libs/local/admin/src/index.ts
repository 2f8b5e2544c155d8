export {
  actingAs,
  COMMAND_LINE,
  currentActor,
  currentCaller,
  holds,
  type Role,
  SYSTEM,
} from './access/caller';
export { Deployment, resetAccessToken } from './access/deployment';
export { describeAccess } from './access/describe-access';
export { isLoopback, refuseForeignRequests } from './access/local-mode';
export { Needs, requireRole } from './access/roles';
export { AdminModule } from './admin.module';
export { type AuditedChange, AuditLog, type AuditRecord, recordInAudit } from './audit/audit-log';
export { AuditEntry, AuditQuery } from './audit/audit.controller';
export { Licence, type LicenceLevel } from './licence/licence';
export { Licensed } from './licence/licensed';
export {
  AI_MODES,
  type AiMode,
  type AiModeChoice,
  type AiProvider,
  type PreferenceValues,
} from './settings/preference-values';
export { Preferences } from './settings/preferences';
