export {
  type ApprovalRules,
  DEFAULT_APPROVAL_RULES,
  mustAsk,
  mustAskToDismiss,
  readApprovalRules,
} from './access/approval-rules';
export { type Caller, COMMAND_LINE, holds, type Role, type Scope, SYSTEM } from './access/caller';
export { Deployment, resetAccessToken } from './access/deployment';
export { describeAccess } from './access/describe-access';
export { Needs, requireRole } from './access/roles';
export { CurrentCaller } from './access/sign-in';
export { type AuditedChange, AuditLog, type AuditRecord, recordInAudit } from './audit/audit-log';
export { AuditEntry, AuditQuery } from './audit/audit.controller';
export { USER_TABLES } from './entities';
export { readPreferences, savePreferences } from './install';
export { IdentityModule } from './identity.module';
export { Licence, type LicenceLevel } from './licence/licence';
export { Licensed } from './licence/licensed';
export { beyondScope, isInScope, requireWholeEstate, scopeKeyOf } from './access/scope';
export { Users } from './users/users';
