export {
  CurrentCaller,
  RequiresAdminKey,
  RequiresReadKey,
  RequiresSession,
  withReadKey,
} from './access-rules';
export { AccessModule } from './access.module';
export { type Account, Accounts, createAccount, lockAccount } from './accounts';
export * from './api-keys';
export { USER_TABLES } from './entities';
export { type Credentials, credentialsOf, lockPassword, setPassword } from './passwords';
export { type Caller, Callers, hashOfKey, waitForCachedCallers } from './callers';
export { Gate, NO_KEY_HEADERS } from './gate';
export { Limiter } from '@trisage/server/http';
export { Links } from './links';
export { tiersInMarkdown } from './overview';
export { effectiveTier, ENTITLEMENTS, isAtLeast, parseTier, type Tier, TIER_TABLE, TIERS } from './tiers';
