import { Injectable } from '@nestjs/common';
import { effectiveTier, settleCallers, type Tier, type TierGrounds } from '@trisage/intel/access';
import { Clock, Database, notFound } from '@trisage/server/platform';

export interface ContractLimits {
  /** Null goes by the tier. */
  perMinute: number | null;
  perDay: number | null;
}

export interface Account extends TierGrounds, ContractLimits {
  id: number;
  email: string;
  /** With the licence, if that is in force. */
  effectiveTier: Tier;
  entitlements: string[];
  termsAcceptedAt: string | null;
  createdAt: string;
  /** Admin keys do not count. */
  activeKeys: number;
}

@Injectable()
export class Accounts {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  /** Oldest first. */
  list(afterId = 0, limit: number | null = null): Promise<Account[]> {
    return this.select('id > $2 ORDER BY id LIMIT $3', [afterId, limit]);
  }

  async byId(id: number): Promise<Account> {
    const [account] = await this.select('id = $2', [id]);
    if (!account) throw notFound('There is no such account.');
    return account;
  }

  async byEmail(email: string): Promise<Account> {
    const [account] = await this.select('email = $2', [email]);
    if (!account) throw notFound(`There is no account for ${email}.`);
    return account;
  }

  async acceptTerms(id: number): Promise<Account> {
    await this.database.query(
      'UPDATE account SET terms_accepted_at = coalesce(terms_accepted_at, $2) WHERE id = $1',
      [id, this.clock.now()],
    );
    return this.byId(id);
  }

  setTier(email: string, tier: Tier): Promise<Account> {
    return this.change(email, 'tier = $2', [tier]);
  }

  /** A limit that is left out stays as it is. */
  setLimits(email: string, { perMinute, perDay }: Partial<ContractLimits>): Promise<Account> {
    return this.change(
      email,
      `calls_per_minute = CASE WHEN $2 THEN $3::integer ELSE calls_per_minute END,
       calls_per_day = CASE WHEN $4 THEN $5::integer ELSE calls_per_day END`,
      [perMinute !== undefined, perMinute, perDay !== undefined, perDay],
    );
  }

  entitle(email: string, entitlement: string, granted: boolean): Promise<Account> {
    const without = 'array_remove(entitlements, $2::text)';
    return this.change(email, `entitlements = ${granted ? `array_append(${without}, $2::text)` : without}`, [
      entitlement,
    ]);
  }

  private async change(email: string, assignments: string, values: unknown[]): Promise<Account> {
    await this.database.query(`UPDATE account SET ${assignments} WHERE email = $1`, [email, ...values]);
    await settleCallers();
    return this.byEmail(email);
  }

  private async select(condition: string, values: unknown[]): Promise<Account[]> {
    const now = this.clock.now();
    const rows = await this.database.query<Omit<Account, 'effectiveTier'>>(
      `SELECT id, email, tier, verified_at AS "verifiedAt", licence_tier AS "licenceTier",
         licence_expires_at AS "licenceExpiresAt", calls_per_minute AS "perMinute", calls_per_day AS "perDay",
         entitlements, terms_accepted_at AS "termsAcceptedAt", created_at AS "createdAt",
         (SELECT count(*)::integer FROM api_key k WHERE k.account_id = a.id AND k.scope = 'read'
            AND k.revoked_at IS NULL AND (k.expires_at IS NULL OR k.expires_at > $1)) AS "activeKeys"
       FROM account a WHERE ${condition}`,
      [now, ...values],
    );
    return rows.map((row) => ({ ...row, effectiveTier: effectiveTier(row, now) }));
  }
}
