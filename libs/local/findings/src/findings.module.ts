import { Module } from '@nestjs/common';
import { EstateModule } from '@trisage/local/estate';
import { ChangesController } from './changes.controller';
import { Decisions } from './decisions/decisions';
import { DecisionsController } from './decisions/decisions.controller';
import { Vex } from './decisions/vex';
import { FindingsController } from './findings.controller';
import { FixesController } from './fixes.controller';
import { ProgressController } from './progress.controller';
import { RankingController } from './ranking/ranking.controller';
import { SlaController } from './sla/sla.controller';

@Module({
  imports: [EstateModule],
  controllers: [
    FindingsController,
    FixesController,
    ChangesController,
    DecisionsController,
    RankingController,
    SlaController,
    ProgressController,
  ],
  providers: [Decisions, Vex],
})
export class FindingsModule {}
