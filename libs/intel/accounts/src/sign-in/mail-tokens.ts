import { Injectable } from '@nestjs/common';
import { hashOfKey } from '@trisage/intel/access';
import { newToken } from '@trisage/server/http';
import { Clock, Database, invalid, type Queryable } from '@trisage/server/platform';
import { LessThanOrEqual, MoreThan } from 'typeorm';
import { MailTokenEntity } from '../entities';

const TTL_HOURS = { verify: 24, reset: 1 };
type Purpose = keyof typeof TTL_HOURS;

const SPENT = 'This link is unknown, used or expired. Ask for a new one.';

/** Single-use proofs of a mailbox, stored as hashes. */
@Injectable()
export class MailTokens {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  async make(purpose: Purpose, email: string, passwordHash: string | null = null): Promise<string> {
    const token = newToken();
    const tokens = this.database.repository(MailTokenEntity);
    const expiresAt = this.clock.timestamp(TTL_HOURS[purpose] * 3_600_000);
    await tokens.delete({ expiresAt: LessThanOrEqual(this.clock.timestamp()) });
    await tokens.insert({ sha256: hashOfKey(token), purpose, email, passwordHash, expiresAt });
    return token;
  }

  /** Leaves the token usable. */
  async check(purpose: Purpose, token: string): Promise<MailTokenEntity> {
    const found = await this.database
      .repository(MailTokenEntity)
      .findOneBy({ sha256: hashOfKey(token), purpose, expiresAt: MoreThan(this.clock.timestamp()) });
    if (!found) throw invalid('token', SPENT);
    return found;
  }

  /** Uses up a checked token, and every other one of its address. */
  async spend(transaction: Queryable, email: string, token: string): Promise<void> {
    const tokens = transaction.repository(MailTokenEntity);
    if (!(await tokens.delete({ email, sha256: hashOfKey(token) })).affected) throw invalid('token', SPENT);
    await tokens.delete({ email });
  }
}
