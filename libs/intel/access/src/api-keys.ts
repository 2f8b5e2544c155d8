import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Clock, Database, invalid, notFound, type Queryable, type Sql } from '@trisage/server/platform';
import { parseEmail } from '@trisage/server/sessions';
import { IsNull } from 'typeorm';
import { createAccount, lockAccount } from './accounts';
import { hashOfKey, waitForCachedCallers } from './callers';
import { AccountEntity, activeAt, ApiKeyEntity } from './entities';
import type { Tier } from './tiers';

export const KEY_SCOPES = ['read', 'admin'] as const;
export type KeyScope = (typeof KEY_SCOPES)[number];

export const KEY_STATES = ['active', 'revoked', 'expired'] as const;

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

export interface StoredKey extends Omit<ApiKeyEntity, 'sha256'> {
  email: string;
  state: (typeof KEY_STATES)[number];
}

/** The only time that the key itself is known. */
export type NewKey = StoredKey & { key: string };

/** Every condition given must hold. */
export interface KeyFilter extends Partial<
  Pick<StoredKey, 'id' | 'accountId' | 'email' | 'prefix' | 'scope' | 'state'>
> {
  key?: string;
}

const KEY_PREFIX = 'cvk_';
const SHOWN_CHARACTERS = 12;

export function requireEmail(text: string): string {
  const address = parseEmail(text);
  if (!address) throw invalid('email', `"${text}" is not an e-mail address.`);
  return address;
}

@Injectable()
export class ApiKeys {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  /** For the operator: makes the account if needed, and goes by no count. */
  async issue({ email, tier, scope = 'read', expiresAt, perMinute, perDay }: KeyRequest): Promise<string> {
    const address = requireEmail(email);
    const changesAccount = (tier ?? perMinute ?? perDay) !== undefined;
    const { key } = await this.database.transaction(async (transaction) => {
      const accounts = transaction.repository(AccountEntity);
      await createAccount(transaction, { email: address, createdAt: this.clock.timestamp() });
      if (changesAccount) await accounts.update({ email: address }, { tier, perMinute, perDay });
      const { id } = await accounts.findOneByOrFail({ email: address });
      return this.insert(transaction, id, scope, expiresAt?.toISOString() ?? null);
    });
    if (changesAccount) await waitForCachedCallers();
    return key;
  }

  /** A read key, or null if the account has `most` active ones already. */
  issueWithin(most: number, accountId: number, expiresAt: string | null): Promise<NewKey | null> {
    return this.database.transaction(async (transaction) => {
      await lockAccount(transaction, accountId);
      const active = await this.list({ accountId, scope: 'read', state: 'active' }, transaction);
      return active.length < most ? this.insert(transaction, accountId, 'read', expiresAt) : null;
    });
  }

  /** Newest first. */
  list(
    { id, accountId, email, prefix, scope, state, key }: KeyFilter,
    sql: Sql = this.database,
  ): Promise<StoredKey[]> {
    return sql.query<StoredKey>(
      `SELECT * FROM (
         SELECT k.id, a.id AS "accountId", a.email, k.prefix, k.scope, k.created_at AS "createdAt",
           k.expires_at AS "expiresAt", k.revoked_at AS "revokedAt",
           CASE WHEN k.revoked_at IS NOT NULL THEN 'revoked' WHEN k.expires_at <= $1 THEN 'expired' ELSE 'active' END AS state
         FROM api_key k JOIN account a ON a.id = k.account_id
         WHERE ($2::integer IS NULL OR k.id = $2) AND ($3::integer IS NULL OR a.id = $3)
           AND ($4::text IS NULL OR a.email = $4) AND ($5::text IS NULL OR k.prefix = $5)
           AND ($6::text IS NULL OR k.scope = $6) AND ($7::bytea IS NULL OR k.sha256 = $7)
       ) found WHERE $8::text IS NULL OR state = $8 ORDER BY id DESC`,
      [
        this.clock.now(),
        id,
        accountId,
        email,
        prefix,
        scope,
        key === undefined ? null : hashOfKey(key),
        state,
      ],
    );
  }

  /** The new key has the old one's scope and expiry. When it is returned, the old one works nowhere. */
  async rotate({ id, accountId, scope, expiresAt }: StoredKey): Promise<NewKey> {
    const key = await this.database.transaction(async (transaction) => {
      const revokedAt = this.clock.timestamp();
      const { affected } = await transaction
        .repository(ApiKeyEntity)
        .update({ id, ...activeAt(revokedAt) }, { revokedAt });
      if (!affected) throw notFound('This key is revoked or expired, so it cannot be rotated.');
      return this.insert(transaction, accountId, scope, expiresAt);
    });
    await waitForCachedCallers();
    return key;
  }

  /** Revoking a key again changes nothing. */
  async revoke(key: StoredKey): Promise<StoredKey> {
    const keys = this.database.repository(ApiKeyEntity);
    await keys.update({ id: key.id, revokedAt: IsNull() }, { revokedAt: this.clock.timestamp() });
    const { revokedAt } = await keys.findOneByOrFail({ id: key.id });
    await waitForCachedCallers();
    return { ...key, state: 'revoked', revokedAt };
  }

  private async insert(
    transaction: Queryable,
    accountId: number,
    scope: KeyScope,
    expiresAt: string | null,
  ): Promise<NewKey> {
    const key = KEY_PREFIX + randomBytes(24).toString('hex');
    const [sha256, prefix, createdAt] = [
      hashOfKey(key),
      key.slice(0, SHOWN_CHARACTERS),
      this.clock.timestamp(),
    ];
    await transaction
      .repository(ApiKeyEntity)
      .insert({ accountId, sha256, prefix, scope, createdAt, expiresAt });
    const [stored] = await this.list({ key }, transaction);
    if (!stored) throw new Error('The key was not stored.');
    return { ...stored, key };
  }
}
