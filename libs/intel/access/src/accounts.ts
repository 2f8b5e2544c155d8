import { Injectable } from '@nestjs/common';
import { groupBy } from '@trisage/collections';
import { Clock, Database, notFound, type Queryable } from '@trisage/server/platform';
import { Any, type FindManyOptions, IsNull, MoreThan, type Repository } from 'typeorm';
import { waitForCachedCallers } from './callers';
import { AccountEntity, activeAt, ApiKeyEntity } from './entities';
import { effectiveTier, type Tier } from './tiers';

export type ContractLimits = Pick<AccountEntity, 'perMinute' | 'perDay'>;

export interface Account extends Omit<AccountEntity, 'passwordHash'> {
  /** With the licence, if that is in force. */
  effectiveTier: Tier;
  /** Admin keys do not count. */
  activeKeys: number;
}

@Injectable()
export class Accounts {
  private readonly accounts: Repository<AccountEntity>;

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {
    this.accounts = database.repository(AccountEntity);
  }

  /** Oldest first. */
  list(afterId = 0, limit?: number): Promise<Account[]> {
    return this.find({ where: { id: MoreThan(afterId) }, order: { id: 'ASC' }, take: limit });
  }

  async byId(id: number): Promise<Account> {
    const [account] = await this.find({ where: { id } });
    if (!account) throw notFound('There is no such account.');
    return account;
  }

  async byEmail(email: string): Promise<Account> {
    const [account] = await this.find({ where: { email } });
    if (!account) throw notFound(`There is no account for ${email}.`);
    return account;
  }

  exists(email: string): Promise<boolean> {
    return this.accounts.existsBy({ email });
  }

  async acceptTerms(id: number): Promise<Account> {
    await this.accounts.update(
      { id, termsAcceptedAt: IsNull() },
      { termsAcceptedAt: this.clock.timestamp() },
    );
    return this.byId(id);
  }

  setTier(email: string, tier: Tier): Promise<Account> {
    return this.changed(email, this.accounts.update({ email }, { tier }));
  }

  /** A limit that is left out stays as it is. */
  setLimits(email: string, limits: Partial<ContractLimits>): Promise<Account> {
    return this.changed(email, this.accounts.update({ email }, limits));
  }

  entitle(email: string, entitlement: string, granted: boolean): Promise<Account> {
    const change = `UPDATE account SET entitlements = array_remove(entitlements, $2::text) || $3::text[] WHERE email = $1`;
    return this.changed(
      email,
      this.database.query(change, [email, entitlement, granted ? [entitlement] : []]),
    );
  }

  /** Says whether the licence counts, which it does only for a verified address. */
  async setLicence(transaction: Queryable, email: string, tier: Tier, expiresAt: string): Promise<boolean> {
    const accounts = transaction.repository(AccountEntity);
    await accounts.update({ email }, { licenceTier: tier, licenceExpiresAt: expiresAt });
    return Boolean((await accounts.findOneBy({ email }))?.verifiedAt);
  }

  private async changed(email: string, change: Promise<unknown>): Promise<Account> {
    await change;
    await waitForCachedCallers();
    return this.byEmail(email);
  }

  private async find(options: FindManyOptions<AccountEntity>): Promise<Account[]> {
    const accounts = await this.accounts.find(options);
    const keys = await this.database.repository(ApiKeyEntity).findBy({
      ...activeAt(this.clock.timestamp()),
      accountId: Any(accounts.map(({ id }) => id)),
      scope: 'read',
    });
    const keysOf = groupBy(keys, ({ accountId }) => accountId);
    return accounts.map((account) => ({
      ...account,
      effectiveTier: effectiveTier(account, this.clock.now()),
      activeKeys: keysOf.get(account.id)?.length ?? 0,
    }));
  }
}

/** Until the transaction ends, so that requests that count an account's keys or webhooks take turns. */
export async function lockAccount(transaction: Queryable, id: number): Promise<void> {
  await transaction.repository(AccountEntity).findOne({ where: { id }, lock: { mode: 'for_no_key_update' } });
}

/** On the lowest tier. False if the address has an account already. */
export async function createAccount(
  transaction: Queryable,
  fields: Partial<AccountEntity>,
): Promise<boolean> {
  const insert = transaction.repository(AccountEntity).createQueryBuilder().insert();
  const { identifiers } = await insert
    .values({ tier: 'community', ...fields })
    .orIgnore()
    .execute();
  return identifiers.some(Boolean);
}
