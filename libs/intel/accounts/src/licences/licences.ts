import { Injectable } from '@nestjs/common';
import { settleCallers } from '@trisage/intel/access';
import { invalid, Platform, type Sql } from '@trisage/server/platform';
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

/** Puts the address's licence on its account, where the key check reads it. Says whether it counts. */
export async function copyLicence(transaction: Sql, email: string): Promise<boolean> {
  const [account] = await transaction.query<{ verified: boolean }>(
    `UPDATE account a SET licence_tier = l.tier, licence_expires_at = l.expires_at FROM licence l
     WHERE l.email = a.email AND a.email = $1 RETURNING a.verified_at IS NOT NULL AS verified`,
    [email],
  );
  return account?.verified ?? false;
}

@Injectable()
export class Licences {
  constructor(private readonly platform: Platform) {}

  /** It replaces the address's earlier licence. With `onlyFor`, a licence for another address is refused. */
  async apply(text: string, onlyFor?: string): Promise<AppliedLicence> {
    const { settings, clock, database } = this.platform;
    const licence = readLicence(text, settings.licencePublicKey);
    const { email, tier, expires } = licence;
    if (onlyFor !== undefined && email !== onlyFor)
      throw invalid('licence', 'This licence is for another address.');
    if (expires < clock.today()) throw invalid('licence', `This licence expired at the end of ${expires}.`);
    const inForce = await database.transaction(async (transaction) => {
      await lockAddress(transaction, email);
      await transaction.query(
        `INSERT INTO licence (email, tier, expires_at) VALUES ($1, $2, $3)
         ON CONFLICT (email) DO UPDATE SET tier = excluded.tier, expires_at = excluded.expires_at`,
        [email, tier, `${expires}T23:59:59.999Z`],
      );
      return copyLicence(transaction, email);
    });
    await settleCallers();
    return { ...licence, inForce };
  }
}
