import { Injectable } from '@nestjs/common';
import {
  type Account,
  Accounts,
  ApiKeys,
  Limiter,
  Links,
  type NewKey,
  type StoredKey,
  TIER_TABLE,
  TIERS,
} from '@trisage/intel/access';
import { Clock, invalid, notFound, Refusal } from '@trisage/server/platform';

/** Revoked keys stay on record, so making keys needs a bound. */
const NEW_KEYS = { perMinute: 60, perDay: 200 };

/** What an account may do with its own read keys. Admin keys are out of its sight. */
@Injectable()
export class OwnKeys {
  constructor(
    private readonly keys: ApiKeys,
    private readonly accounts: Accounts,
    private readonly limiter: Limiter,
    private readonly links: Links,
    private readonly clock: Clock,
  ) {}

  list(accountId: number): Promise<StoredKey[]> {
    return this.keys.list({ accountId, scope: 'read' });
  }

  async issue(accountId: number, expiresAt: string | null): Promise<NewKey> {
    if (expiresAt && new Date(expiresAt) <= this.clock.now())
      throw invalid('expires_at', 'expires_at must be in the future.');
    const { effectiveTier } = await this.admit(accountId);
    const key = await this.keys.issueWithin(TIER_TABLE[effectiveTier].activeKeys, accountId, expiresAt);
    if (!key) throw this.tooMany(await this.accounts.byId(accountId));
    return key;
  }

  async rotate(accountId: number, id: number): Promise<NewKey> {
    const key = await this.find(accountId, id);
    await this.admit(accountId);
    return this.keys.rotate(key);
  }

  async revoke(accountId: number, id: number): Promise<StoredKey> {
    return this.keys.revoke(await this.find(accountId, id));
  }

  private async find(accountId: number, id: number): Promise<StoredKey> {
    const [key] = await this.keys.list({ id, accountId, scope: 'read' });
    if (!key) throw notFound('This account has no such key.');
    return key;
  }

  private async admit(accountId: number): Promise<Account> {
    const account = await this.accounts.byId(accountId);
    if (!account.termsAcceptedAt)
      throw new Refusal('forbidden', 'Accept the API terms first, with POST /account/terms.');
    await this.limiter.take(`new keys of ${accountId}`, NEW_KEYS);
    return account;
  }

  private tooMany({ effectiveTier, activeKeys }: Account): Refusal {
    const { name, activeKeys: most } = TIER_TABLE[effectiveTier];
    const detail = `This account has all the active keys that the ${name} tier allows (${most}). Rotate or revoke one.`;
    const tier = TIERS.find((higher) => TIER_TABLE[higher].activeKeys > Math.max(most, activeKeys));
    if (!tier) return new Refusal('forbidden', detail);
    const fields = { feature: 'active_keys', required_tier: tier, upgrade_url: this.links.upgrade() };
    return new Refusal('upgrade', detail, null, { fields });
  }
}
