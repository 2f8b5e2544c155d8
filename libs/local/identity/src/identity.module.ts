import { Global, Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { AccessController } from './access/access.controller';
import { NamedTokens } from './access/named-tokens';
import { OwnerToken } from './access/owner-token';
import { RoleGuard } from './access/roles';
import { SignIn } from './access/sign-in';
import { AuditLog } from './audit/audit-log';
import { AuditController } from './audit/audit.controller';
import { Licence } from './licence/licence';
import { LicenceController } from './licence/licence.controller';

@Global()
@Module({
  controllers: [LicenceController, AccessController, AuditController],
  providers: [
    AuditLog,
    Licence,
    NamedTokens,
    OwnerToken,
    SignIn,
    { provide: APP_GUARD, useClass: RoleGuard },
  ],
  exports: [AuditLog, Licence],
})
export class IdentityModule {}
