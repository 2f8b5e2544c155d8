import { hash } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { newToken } from '@trisage/server/http';
import {
  Clock,
  Database,
  invalid,
  Leases,
  notFound,
  type Queryable,
  Refusal,
} from '@trisage/server/platform';
import { ArrayContains, IsNull, MoreThan, Or } from 'typeorm';
import { AuditLog } from '../audit/audit-log';
import { TokenEntity, UserEntity } from '../entities';
import { type Caller, userPrincipal } from './caller';
import { changeAccess, whyNameIsTaken } from './names';
import { refuseLimitedAdmin, scopeOf } from './teams';

export const TOKEN_PREFIX = 'trs_';
/** How long a replica trusts what it read about the mode and the tokens. */
export const LEASE_MS = 250;

/** Waits until no replica can still be going by what was true before. */
export function waitForCachedTokens(): Promise<void> {
  return delay(LEASE_MS + 10);
}

export type TokenRecord = Omit<TokenEntity, 'sha256' | 'makers'>;
export type WantedToken = Pick<TokenEntity, 'name' | 'role'> &
  Partial<Pick<TokenEntity, 'teams' | 'expiresAt'>>;

/** Tokens for one person or tool each. They are 256 random bits, so they need no slow hash and no throttle. */
@Injectable()
export class NamedTokens {
  private readonly callers = new Leases<string, Caller | null>(LEASE_MS);

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly audit: AuditLog,
  ) {}

  callerWith(token: string): Caller | null | Promise<Caller | null> {
    const digest = hash('sha256', token);
    return this.callers.get(digest, async () => {
      const found = await this.database.repository(TokenEntity).findOneBy({
        sha256: Buffer.from(digest, 'hex'),
        revokedAt: IsNull(),
        expiresAt: Or(IsNull(), MoreThan(this.clock.timestamp())),
      });
      if (!found) return null;
      const { id, name, role, teams, makers } = found;
      return { name, role, scope: scopeOf(teams), principals: [`token:${id}`, ...makers] };
    });
  }

  async list(): Promise<TokenRecord[]> {
    return (await this.database.repository(TokenEntity).find({ order: { id: 'DESC' } })).map(recordOf);
  }

  async issue(caller: Caller, wanted: WantedToken): Promise<TokenRecord & { token: string }> {
    const { name, role, teams = null, expiresAt = null } = wanted;
    const now = this.clock.now();
    refuseLimitedAdmin(role, teams);
    if (expiresAt && new Date(expiresAt) <= now)
      throw invalid('expiresAt', 'expiresAt must be in the future.');
    const token = TOKEN_PREFIX + newToken();
    const makers = [...(caller.principals ?? [])];
    return changeAccess(this.database, async (sql) => {
      const taken = await whyNameIsTaken(sql, name);
      if (taken) throw invalid('name', taken);
      await requireMakersInOffice(sql, makers);
      const tokens = sql.repository(TokenEntity);
      const sha256 = hash('sha256', token, 'buffer');
      const made = { createdAt: now.toISOString(), createdBy: caller.name, makers };
      await tokens.insert({ name, role, teams, sha256, expiresAt, ...made });
      await this.audit.record(
        caller,
        { action: 'token.issue', subject: name, after: { role, expiresAt, ...(teams && { teams }) } },
        sql,
      );
      return { ...recordOf(await tokens.findOneByOrFail({ sha256 })), token };
    });
  }

  /** Revokes the tokens that the user made, and those that these made. Wait for the caches after the commit. */
  async revokeMadeBy(sql: Queryable, caller: Caller, user: UserEntity): Promise<void> {
    const tokens = sql.repository(TokenEntity);
    const where = { makers: ArrayContains([userPrincipal(user.id)]), revokedAt: IsNull() };
    const reason = `${user.name}, who made it, is no longer an admin.`;
    for (const { name, role } of await tokens.findBy(where))
      await this.audit.record(
        caller,
        { action: 'token.revoke', subject: name, before: { role }, reason },
        sql,
      );
    await tokens.update(where, { revokedAt: this.clock.timestamp() });
  }

  async revoke(caller: Caller, id: number): Promise<TokenRecord> {
    const now = this.clock.now();
    const revoked = await this.database.transaction(async (sql) => {
      const tokens = sql.repository(TokenEntity);
      const { affected } = await tokens.update({ id, revokedAt: IsNull() }, { revokedAt: now.toISOString() });
      if (!affected) throw notFound(`There is no token ${id}, or it is revoked already.`);
      const record = await tokens.findOneByOrFail({ id });
      await this.audit.record(
        caller,
        { action: 'token.revoke', subject: record.name, before: { role: record.role } },
        sql,
      );
      return record;
    });
    await waitForCachedTokens();
    return recordOf(revoked);
  }
}

function recordOf({ sha256, makers, ...record }: TokenEntity): TokenRecord {
  return record;
}

/** A request that was let in just before its user was disabled must not leave a token behind. */
async function requireMakersInOffice(sql: Queryable, makers: readonly string[]): Promise<void> {
  const users = await sql.repository(UserEntity).find({ select: { id: true, role: true, disabledAt: true } });
  if (
    users.some(
      ({ id, role, disabledAt }) => makers.includes(userPrincipal(id)) && (disabledAt || role !== 'admin'),
    )
  )
    throw new Refusal('forbidden', 'The user is no longer an admin.');
}
