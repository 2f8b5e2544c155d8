import { hash } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { newToken } from '@trisage/server/http';
import { Clock, Database, invalid, Leases, notFound } from '@trisage/server/platform';
import { IsNull, MoreThan, Or } from 'typeorm';
import { AuditLog } from '../audit/audit-log';
import { TokenEntity } from '../entities';
import { type Caller, COMMAND_LINE, LOCAL_USER, OWNER, type Role, SYSTEM } from './caller';

export const TOKEN_PREFIX = 'trs_';
/** How long a replica trusts what it read about the mode and the tokens. */
export const LEASE_MS = 250;

/** Waits until no replica can still be going by what was true before. */
export function waitForCachedTokens(): Promise<void> {
  return delay(LEASE_MS + 10);
}

export type TokenRecord = Omit<TokenEntity, 'sha256'>;

const RESERVED_NAMES = [LOCAL_USER, OWNER, COMMAND_LINE, SYSTEM].map(({ name }) => name);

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
      return found && { name: found.name, role: found.role, scope: 'everything' };
    });
  }

  list(): Promise<TokenRecord[]> {
    return this.database.repository(TokenEntity).find({ order: { id: 'DESC' } });
  }

  async issue(
    caller: Caller,
    name: string,
    role: Role,
    expiresAt: string | null,
  ): Promise<TokenRecord & { token: string }> {
    const now = this.clock.now();
    if (RESERVED_NAMES.includes(name.toLowerCase()))
      throw invalid('name', `The audit log uses the name "${name}" itself.`);
    if (expiresAt && new Date(expiresAt) <= now)
      throw invalid('expiresAt', 'expiresAt must be in the future.');
    const token = TOKEN_PREFIX + newToken();
    return this.database.transaction(async (sql) => {
      const tokens = sql.repository(TokenEntity);
      const sha256 = hash('sha256', token, 'buffer');
      const values = { name, role, sha256, createdAt: now.toISOString(), expiresAt };
      await tokens.createQueryBuilder().insert().values(values).orIgnore().execute();
      const record = await tokens.findOneBy({ sha256 });
      if (!record)
        throw invalid('name', `A token named "${name}" exists. Revoke it, or choose another name.`);
      await this.audit.record(
        caller,
        { action: 'token.issue', subject: name, after: { role, expiresAt } },
        sql,
      );
      return { ...record, token };
    });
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
    return revoked;
  }
}
