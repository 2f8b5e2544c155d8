import { Module } from '@nestjs/common';
import { EstateModule } from '@trisage/local/estate';
import { AssetEditor } from './asset-editor';
import { AssetPaths } from './asset-paths';
import { AssetsController } from './assets.controller';
import { PathsController } from './paths.controller';
import { RiskHosts } from './risk-hosts';

@Module({
  imports: [EstateModule],
  controllers: [AssetsController, PathsController],
  providers: [AssetEditor, RiskHosts, AssetPaths],
  exports: [RiskHosts, AssetPaths],
})
export class AssetsModule {}
