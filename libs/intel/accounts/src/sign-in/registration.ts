import { Injectable } from '@nestjs/common';
import { Accounts, createAccount, setPassword, waitForCachedCallers } from '@trisage/intel/access';
import { hashPassword } from '@trisage/server/http';
import { Clock, Database, invalid } from '@trisage/server/platform';
import { SessionEntity } from '../entities';
import { Licences, lockAddress } from '../licences/licences';
import { MailTokens } from './mail-tokens';
import { type Email, Mailer } from './mailer';

const VERIFY: Email = {
  subject: 'Verify your address for Trisage',
  text: 'To finish signing up, open this link within 24 hours and confirm:',
  path: '/account/verify',
};
const RESET: Email = {
  subject: 'Choose a password for Trisage',
  text: 'This address has an account. To choose a new password for it, use this link within an hour:',
  path: '/account/reset-password',
};

/** How an address gets a password. Every way leads through its mailbox. */
@Injectable()
export class Registration {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly tokens: MailTokens,
    private readonly mailer: Mailer,
    private readonly accounts: Accounts,
    private readonly licences: Licences,
  ) {}

  /** An existing account gets a reset link: else one careless click would give it a stranger's password. */
  async signUp(email: string, password: string): Promise<void> {
    const passwordHash = await hashPassword(password);
    if (await this.accounts.exists(email))
      this.mailer.send(email, RESET, await this.tokens.make('reset', email));
    else this.mailer.send(email, VERIFY, await this.tokens.make('verify', email, passwordHash));
  }

  async verify(token: string): Promise<void> {
    const { email, passwordHash } = await this.tokens.check('verify', token);
    await this.database.transaction(async (transaction) => {
      await lockAddress(transaction, email);
      await this.tokens.spend(transaction, email, token);
      const now = this.clock.timestamp();
      if (!(await createAccount(transaction, { email, passwordHash, verifiedAt: now, createdAt: now })))
        throw invalid('token', 'This address has been given an account since. Ask for a password reset.');
      await this.licences.copyToAccount(transaction, email);
    });
  }

  async askForReset(email: string): Promise<void> {
    // Made for any address, so that the work is the same. One that is not sent is known to nobody.
    const token = await this.tokens.make('reset', email);
    if (await this.accounts.exists(email)) this.mailer.send(email, RESET, token);
  }

  /** Also verifies the address, and ends every session. */
  async reset(token: string, password: string): Promise<void> {
    const { email } = await this.tokens.check('reset', token);
    const passwordHash = await hashPassword(password);
    await this.database.transaction(async (transaction) => {
      await lockAddress(transaction, email);
      await this.tokens.spend(transaction, email, token);
      const accountId = await setPassword(transaction, email, passwordHash, this.clock.timestamp());
      if (accountId) await transaction.repository(SessionEntity).delete({ accountId });
      await this.licences.copyToAccount(transaction, email);
    });
    await waitForCachedCallers();
  }
}
