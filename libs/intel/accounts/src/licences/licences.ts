import { Injectable } from '@nestjs/common';
import { Accounts, waitForCachedCallers, type Tier, TIER_TABLE, TIERS } from '@trisage/intel/access';
import {
  invalid,
  Platform,
  type Queryable,
  type Sql,
  type LicenceTerms,
  refuseLowerLicence,
} from '@trisage/server/platform';
import { LicenceEntity } from '../entities';
import { type Licence, readLicence } from './licence-format';

export interface AppliedLicence extends Licence {
  /** False while the address has no verified account. */
  inForce: boolean;
}

/** Until the transaction ends. Without it, a licence and its account that arrive together could miss each other. */
export async function lockAddress(transaction: Sql, email: string): Promise<void> {
  await transaction.query("SELECT 1 FROM pg_advisory_xact_lock(hashtext('account address'), hashtext($1))", [
    email,
  ]);
}

@Injectable()
export class Licences {
  constructor(
    private readonly platform: Platform,
    private readonly accounts: Accounts,
  ) {}

  /** Puts the address's licence on its account, where the key check reads it. Says whether it counts. */
  async copyToAccount(transaction: Queryable, email: string): Promise<boolean> {
    const licence = await transaction.repository(LicenceEntity).findOneBy({ email });
    return licence !== null && this.accounts.setLicence(transaction, email, licence.tier, licence.expiresAt);
  }

  /** It replaces the address's earlier licence. With `onlyFor`, a licence for another address is refused. */
  async apply(text: string, onlyFor?: string, keepHigher = false): Promise<AppliedLicence> {
    const { settings, clock, database } = this.platform;
    const licence = readLicence(text, settings.licencePublicKey);
    const { email, tier, expires } = licence;
    if (onlyFor !== undefined && email !== onlyFor)
      throw invalid('licence', 'This licence is for another address.');
    if (expires < clock.today()) throw invalid('licence', `This licence expired at the end of ${expires}.`);
    const inForce = await database.transaction(async (transaction) => {
      await lockAddress(transaction, email);
      const held = keepHigher && (await transaction.repository(LicenceEntity).findOneBy({ email }));
      if (held)
        refuseLowerLicence(
          termsOf(tier, expires),
          termsOf(held.tier, held.expiresAt.slice(0, 10)),
          clock.today(),
        );
      await transaction
        .repository(LicenceEntity)
        .upsert({ email, tier, expiresAt: `${expires}T23:59:59.999Z` }, ['email']);
      return this.copyToAccount(transaction, email);
    });
    await waitForCachedCallers();
    return { ...licence, inForce };
  }
}

function termsOf(tier: Tier, expires: string): LicenceTerms {
  return { name: TIER_TABLE[tier].name, rank: TIERS.indexOf(tier), expires };
}
