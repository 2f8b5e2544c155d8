import { Injectable } from '@nestjs/common';
import { PassportStrategy } from '@nestjs/passport';
import { parseEmail } from '@trisage/intel/access';
import { isPassword } from '@trisage/server/http';
import { Database, Refusal } from '@trisage/server/platform';
import { Strategy } from 'passport-local';
import type { Proof } from './sessions';

@Injectable()
export class PasswordStrategy extends PassportStrategy(Strategy) {
  constructor(private readonly database: Database) {
    super({ usernameField: 'email' });
  }

  async validate(email: string, password: string): Promise<Proof> {
    const [proof] = await this.database.query<Proof>(
      'SELECT id AS "accountId", password_hash AS "passwordHash" FROM account WHERE email = $1 AND password_hash IS NOT NULL',
      [parseEmail(email)],
    );
    if ((await isPassword(password, proof?.passwordHash ?? null)) && proof) return proof;
    throw new Refusal(
      'unauthenticated',
      'The address or the password is wrong, or the address is not verified yet.',
    );
  }
}
