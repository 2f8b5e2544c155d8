import { Injectable } from '@nestjs/common';
import { Clock, Database, invalid, queryOne } from '@trisage/server/platform';
import { isEmail } from 'class-validator';
import { createHash, randomBytes } from 'node:crypto';
import type { Tier } from './tiers';

export const KEY_SCOPES = ['read', 'admin'] as const;
export type KeyScope = (typeof KEY_SCOPES)[number];

export interface KeyRequest {
  email: string;
  /** Also moves an account that exists already. */
  tier?: Tier;
  scope?: KeyScope;
  expiresAt?: Date;
  /** The account's contract limits. */
  perMinute?: number;
  perDay?: number;
}

export interface KeyHolder {
  accountId: number;
  tier: Tier;
  scope: KeyScope;
}

const KEY_PREFIX = 'cvk_';
const SHOWN_CHARACTERS = 12;

@Injectable()
export class ApiKeys {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  /** Makes the account if needed. The key that it returns is stored only as a hash. */
  async issue({ email, tier, scope = 'read', expiresAt, perMinute, perDay }: KeyRequest): Promise<string> {
    const address = email.trim().toLowerCase();
    if (!isEmail(address, { require_tld: false }))
      throw invalid('email', `"${email}" is not an e-mail address.`);
    const key = KEY_PREFIX + randomBytes(24).toString('hex');
    const now = this.clock.now();
    await this.database.transaction(async (transaction) => {
      const account = await queryOne<{ id: number }>(
        transaction,
        `INSERT INTO account AS a (email, tier, calls_per_minute, calls_per_day, created_at)
         VALUES ($1, coalesce($2, 'community'), $3, $4, $5)
         ON CONFLICT (email) DO UPDATE SET tier = coalesce($2, a.tier),
           calls_per_minute = coalesce($3, a.calls_per_minute), calls_per_day = coalesce($4, a.calls_per_day)
         RETURNING id`,
        [address, tier, perMinute, perDay, now],
      );
      await transaction.query(
        'INSERT INTO api_key (account_id, sha256, prefix, scope, created_at, expires_at) VALUES ($1, $2, $3, $4, $5, $6)',
        [account.id, hashOf(key), key.slice(0, SHOWN_CHARACTERS), scope, now, expiresAt],
      );
    });
    return key;
  }

  /** Null for a key that is unknown, revoked or expired. */
  async holderOf(key: string): Promise<KeyHolder | null> {
    if (!key.startsWith(KEY_PREFIX)) return null;
    const [holder] = await this.database.query<KeyHolder>(
      `SELECT a.id AS "accountId", a.tier, k.scope FROM api_key k JOIN account a ON a.id = k.account_id
       WHERE k.sha256 = $1 AND k.revoked_at IS NULL AND (k.expires_at IS NULL OR k.expires_at > $2)`,
      [hashOf(key), this.clock.now()],
    );
    return holder ?? null;
  }
}

/** A key is 192 random bits, so a slow password hash would add cost and no safety. */
function hashOf(key: string): Buffer {
  return createHash('sha256').update(key).digest();
}
