import { Global, Module } from '@nestjs/common';
import { CvesModule } from '@trisage/local/cves';
import { CatalogStatusController } from './catalog-status.controller';
import { Preferences } from './settings/preferences';
import { SettingsController } from './settings/settings.controller';

@Global()
@Module({
  imports: [CvesModule],
  controllers: [CatalogStatusController, SettingsController],
  providers: [Preferences],
  exports: [Preferences],
})
export class AdminModule {}
