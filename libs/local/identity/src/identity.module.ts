import { Global, Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { Throttle } from '@trisage/server/sessions';
import { AccessController } from './access/access.controller';
import { NamedTokens } from './access/named-tokens';
import { OwnerToken } from './access/owner-token';
import { RoleGuard } from './access/roles';
import { SignIn } from './access/sign-in';
import { AuditLog } from './audit/audit-log';
import { AuditController } from './audit/audit.controller';
import { Licence } from './licence/licence';
import { LicenceController } from './licence/licence.controller';
import { ProviderSettings } from './sso/provider-settings';
import { ProviderUsers } from './sso/provider-users';
import { SingleSignOn } from './sso/single-sign-on';
import { SsoController } from './sso/sso.controller';
import { Passwords } from './users/passwords';
import { SessionController } from './users/session.controller';
import { UserSessions } from './users/user-sessions';
import { Users } from './users/users';
import { UsersController } from './users/users.controller';

@Global()
@Module({
  controllers: [
    LicenceController,
    AccessController,
    AuditController,
    UsersController,
    SessionController,
    SsoController,
  ],
  providers: [
    AuditLog,
    Licence,
    NamedTokens,
    OwnerToken,
    Passwords,
    ProviderSettings,
    ProviderUsers,
    SignIn,
    SingleSignOn,
    Throttle,
    Users,
    UserSessions,
    { provide: APP_GUARD, useClass: RoleGuard },
  ],
  exports: [AuditLog, Licence, Users],
})
export class IdentityModule {}
