import { Module } from '@nestjs/common';
import { AccessModule } from '@trisage/intel/access';
import { Throttle } from '@trisage/server/sessions';
import { AccountController } from './account/account.controller';
import { AdminAccountsController } from './admin/admin-accounts.controller';
import { AdminChainsController } from './admin/admin-chains.controller';
import { KeysController } from './keys/keys.controller';
import { OwnKeys } from './keys/own-keys';
import { Licences } from './licences/licences';
import { LicencesController } from './licences/licences.controller';
import { BrowserLinks } from './sign-in/browser-links';
import { MailTokens } from './sign-in/mail-tokens';
import { Mailer } from './sign-in/mailer';
import { PasswordStrategy } from './sign-in/password.strategy';
import { Registration } from './sign-in/registration';
import { RegistrationController } from './sign-in/registration.controller';
import { SessionController } from './sign-in/session.controller';
import { Sessions } from './sign-in/sessions';

@Module({
  imports: [AccessModule],
  controllers: [
    RegistrationController,
    SessionController,
    AccountController,
    KeysController,
    LicencesController,
    AdminAccountsController,
    AdminChainsController,
  ],
  providers: [
    BrowserLinks,
    Licences,
    Mailer,
    MailTokens,
    OwnKeys,
    PasswordStrategy,
    Registration,
    Sessions,
    Throttle,
  ],
})
export class AccountsModule {}
