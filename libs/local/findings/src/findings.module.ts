import { Module } from '@nestjs/common';
import { AssetEditor } from './assets/asset-editor';
import { AssetList } from './assets/asset-list';
import { AssetStats } from './assets/asset-stats';
import { AssetsController } from './assets/assets.controller';
import { InventoryLoader } from './assets/inventory-loader';
import { RiskHosts } from './assets/risk-hosts';
import { ChangeList } from './changes/change-list';
import { ChangesController } from './changes/changes.controller';
import { Decisions } from './decisions/decisions';
import { DecisionsController } from './decisions/decisions.controller';
import { Vex } from './decisions/vex';
import { Editor } from './editing/editor';
import { IntelSource } from './editing/intel-source';
import { Rescorer } from './editing/rescorer';
import { FindingList } from './findings/finding-list';
import { FindingViews } from './findings/finding-views';
import { FindingsController } from './findings/findings.controller';
import { FixList } from './fixes/fix-list';
import { FixesController } from './fixes/fixes.controller';
import { ImportCorrections } from './imports/import-corrections';
import { ImportList } from './imports/import-list';
import { Importer } from './imports/importer';
import { ImportsController } from './imports/imports.controller';
import { Intake } from './imports/intake';
import { ReportReader } from './imports/report-reader';
import { Ledger } from './ledger/ledger';
import { AssetPaths } from './paths/asset-paths';
import { PathsController } from './paths/paths.controller';
import { KnownEstate } from './ranking/known-estate';
import { RankingController } from './ranking/ranking.controller';
import { SlaPolicies } from './sla/sla-policies';
import { SlaController } from './sla/sla.controller';

const editing = [Ledger, IntelSource, Editor, Rescorer, SlaPolicies];
const imports = [ReportReader, Importer, Intake, ImportList, ImportCorrections];
const findings = [FindingViews, FindingList, FixList, ChangeList, Decisions, Vex, KnownEstate];
const assets = [AssetList, AssetEditor, AssetStats, RiskHosts, InventoryLoader, AssetPaths];

@Module({
  controllers: [
    ImportsController,
    FindingsController,
    FixesController,
    ChangesController,
    DecisionsController,
    AssetsController,
    PathsController,
    RankingController,
    SlaController,
  ],
  providers: [...editing, ...imports, ...findings, ...assets],
  exports: [
    FindingList,
    FindingViews,
    FixList,
    ChangeList,
    ImportList,
    AssetList,
    AssetStats,
    RiskHosts,
    AssetPaths,
    Rescorer,
    IntelSource,
    SlaPolicies,
  ],
})
export class FindingsModule {}
