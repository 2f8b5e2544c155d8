import { Module } from '@nestjs/common';
import { CvesModule } from '@trisage/local/cves';
import { FindingsModule } from '@trisage/local/findings';
import { QueueKeeper } from './queue-keeper';
import { Standings } from './standings';
import { TriageEditor } from './triage-editor';
import { TriageList } from './triage-list';
import { TriageController } from './triage.controller';

@Module({
  imports: [CvesModule, FindingsModule],
  controllers: [TriageController],
  providers: [Standings, QueueKeeper, TriageEditor, TriageList],
  exports: [TriageList],
})
export class TriageModule {}
