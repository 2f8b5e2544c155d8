export { AssetPaths } from './asset-paths';
export { Asset, AssetsQuery } from './asset.dto';
export { AssetsModule } from './assets.module';
export type { AssetPathsView } from './paths.dto';
export { RiskHosts, type RiskHostView } from './risk-hosts';
