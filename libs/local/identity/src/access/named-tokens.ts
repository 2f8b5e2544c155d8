import { Injectable } from '@nestjs/common';
import { newToken } from '@trisage/server/http';
import { Clock, Database, invalid, Leases, notFound } from '@trisage/server/platform';
import { hash } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { recordInAudit } from '../audit/audit-log';
import { type Caller, COMMAND_LINE, LOCAL_USER, OWNER, type Role, SYSTEM } from './caller';

export const TOKEN_PREFIX = 'trs_';
/** How long a replica trusts what it read about the mode and the tokens. */
export const LEASE_MS = 250;

/** Waits until no replica can still be going by what was true before. */
export function waitForCachedTokens(): Promise<void> {
  return delay(LEASE_MS + 10);
}

export interface TokenRecord extends Omit<Caller, 'scope'> {
  id: number;
  createdAt: string;
  expiresAt: string | null;
  revokedAt: string | null;
}

const COLUMNS =
  'id, name, role, created_at AS "createdAt", expires_at AS "expiresAt", revoked_at AS "revokedAt"';
const RESERVED_NAMES = [LOCAL_USER, OWNER, COMMAND_LINE, SYSTEM].map(({ name }) => name);

/** Tokens for one person or tool each. They are 256 random bits, so they need no slow hash and no throttle. */
@Injectable()
export class NamedTokens {
  private readonly callers = new Leases<string, Caller | null>(LEASE_MS);

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  callerWith(token: string): Caller | null | Promise<Caller | null> {
    const digest = hash('sha256', token);
    return this.callers.get(digest, async () => {
      const [caller] = await this.database.query<Omit<Caller, 'scope'>>(
        `SELECT name, role FROM local_token
         WHERE sha256 = decode($1, 'hex') AND revoked_at IS NULL AND (expires_at IS NULL OR expires_at > $2)`,
        [digest, this.clock.now()],
      );
      return caller ? { ...caller, scope: 'everything' } : null;
    });
  }

  list(): Promise<TokenRecord[]> {
    return this.database.query(`SELECT ${COLUMNS} FROM local_token ORDER BY id DESC`);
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
      const [record] = await sql.query<TokenRecord>(
        `INSERT INTO local_token (name, role, sha256, created_at, expires_at) VALUES ($1, $2, $3, $4, $5)
         ON CONFLICT DO NOTHING RETURNING ${COLUMNS}`,
        [name, role, hash('sha256', token, 'buffer'), now, expiresAt],
      );
      if (!record)
        throw invalid('name', `A token named "${name}" exists. Revoke it, or choose another name.`);
      await recordInAudit(sql, caller, now, [
        { action: 'token.issue', subject: name, after: { role, expiresAt } },
      ]);
      return { ...record, token };
    });
  }

  async revoke(caller: Caller, id: number): Promise<TokenRecord> {
    const now = this.clock.now();
    const revoked = await this.database.transaction(async (sql) => {
      const [record] = await sql.query<TokenRecord>(
        `UPDATE local_token SET revoked_at = $2 WHERE id = $1 AND revoked_at IS NULL RETURNING ${COLUMNS}`,
        [id, now],
      );
      if (!record) throw notFound(`There is no token ${id}, or it is revoked already.`);
      await recordInAudit(sql, caller, now, [
        {
          action: 'token.revoke',
          subject: record.name,
          before: { role: record.role },
        },
      ]);
      return record;
    });
    await waitForCachedTokens();
    return revoked;
  }
}
