import { Global, Module } from '@nestjs/common';
import { APP_GUARD, APP_INTERCEPTOR } from '@nestjs/core';
import { AccessController } from './access/access.controller';
import { NamedTokens } from './access/named-tokens';
import { OwnerToken } from './access/owner-token';
import { ActorInterceptor, RoleGuard } from './access/roles';
import { SignIn } from './access/sign-in';
import { AuditLog } from './audit/audit-log';
import { AuditController } from './audit/audit.controller';
import { CatalogStatusController } from './catalog-status.controller';
import { Licence } from './licence/licence';
import { LicenceController } from './licence/licence.controller';
import { Preferences } from './settings/preferences';
import { SettingsController } from './settings/settings.controller';

const shared = [AuditLog, Licence, Preferences];

@Global()
@Module({
  controllers: [
    CatalogStatusController,
    SettingsController,
    LicenceController,
    AccessController,
    AuditController,
  ],
  providers: [
    ...shared,
    NamedTokens,
    OwnerToken,
    SignIn,
    { provide: APP_GUARD, useClass: RoleGuard },
    { provide: APP_INTERCEPTOR, useClass: ActorInterceptor },
  ],
  exports: shared,
})
export class AdminModule {}
