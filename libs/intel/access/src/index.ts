export { AccessModule } from './access.module';
export { ApiKeys, KEY_SCOPES, type KeyScope } from './api-keys';
export { RequiresReadKey } from './read-key.guard';
export { parseTier, type Tier, TIERS } from './tiers';
