import { Injectable } from '@nestjs/common';
import { hashOfKey } from '@trisage/intel/access';
import { newToken } from '@trisage/server/http';
import { Clock, Database, invalid, type Sql } from '@trisage/server/platform';

const LIFE_HOURS = { verify: 24, reset: 1 };
type Purpose = keyof typeof LIFE_HOURS;

interface Claim {
  email: string;
  /** The password chosen at sign-up. */
  passwordHash: string | null;
}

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
    const now = this.clock.now();
    await this.database.query('DELETE FROM mail_token WHERE expires_at <= $1', [now]);
    await this.database.query(
      'INSERT INTO mail_token (sha256, purpose, email, password_hash, expires_at) VALUES ($1, $2, $3, $4, $5)',
      [
        hashOfKey(token),
        purpose,
        email,
        passwordHash,
        new Date(now.getTime() + LIFE_HOURS[purpose] * 3_600_000),
      ],
    );
    return token;
  }

  /** Leaves the token usable. */
  async check(purpose: Purpose, token: string): Promise<Claim> {
    const [claim] = await this.database.query<Claim>(
      'SELECT email, password_hash AS "passwordHash" FROM mail_token WHERE sha256 = $1 AND purpose = $2 AND expires_at > $3',
      [hashOfKey(token), purpose, this.clock.now()],
    );
    if (!claim) throw invalid('token', SPENT);
    return claim;
  }

  /** Uses up a checked token, and every other one of its address. */
  async spend(transaction: Sql, email: string, token: string): Promise<void> {
    const spent = await transaction.query<{ isIt: boolean }>(
      'DELETE FROM mail_token WHERE email = $1 RETURNING sha256 = $2 AS "isIt"',
      [email, hashOfKey(token)],
    );
    if (!spent.some(({ isIt }) => isIt)) throw invalid('token', SPENT);
  }
}
