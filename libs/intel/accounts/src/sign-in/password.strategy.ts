import { Injectable } from '@nestjs/common';
import { PassportStrategy } from '@nestjs/passport';
import { type Credentials, credentialsOf } from '@trisage/intel/access';
import { isPassword } from '@trisage/server/http';
import { Database, Refusal } from '@trisage/server/platform';
import { parseEmail } from '@trisage/server/sessions';
import { Strategy } from 'passport-local';

@Injectable()
export class PasswordStrategy extends PassportStrategy(Strategy) {
  constructor(private readonly database: Database) {
    super({ usernameField: 'email' });
  }

  async validate(email: string, password: string): Promise<Credentials> {
    const held = await credentialsOf(this.database, parseEmail(email) ?? '');
    if ((await isPassword(password, held?.passwordHash ?? null)) && held) return held;
    throw new Refusal(
      'unauthenticated',
      'The address or the password is wrong, or the address is not verified yet.',
    );
  }
}
