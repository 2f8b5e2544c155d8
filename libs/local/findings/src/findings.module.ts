import { Module } from '@nestjs/common';
import { EstateModule } from '@trisage/local/estate';
import { RequestsModule } from '@trisage/local/requests';
import { ChangesController } from './changes.controller';
import { Approvals } from './decisions/approvals';
import { Decisions } from './decisions/decisions';
import { DecisionsController } from './decisions/decisions.controller';
import { RequestsController } from './decisions/requests.controller';
import { Vex } from './decisions/vex';
import { FindingsController } from './findings.controller';
import { FixesController } from './fixes.controller';
import { ManualFindingsController } from './manual/manual.controller';
import { ProgressController } from './progress.controller';
import { RankingController } from './ranking/ranking.controller';
import { SlaController } from './sla/sla.controller';

@Module({
  imports: [EstateModule, RequestsModule],
  controllers: [
    FindingsController,
    ManualFindingsController,
    FixesController,
    ChangesController,
    DecisionsController,
    RequestsController,
    RankingController,
    SlaController,
    ProgressController,
  ],
  providers: [Approvals, Decisions, Vex],
})
export class FindingsModule {}
