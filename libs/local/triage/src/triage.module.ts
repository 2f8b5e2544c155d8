import { Module } from '@nestjs/common';
import { CvesModule } from '@trisage/local/cves';
import { EstateModule } from '@trisage/local/estate';
import { QueueUpdater } from './queue-updater';
import { TeamEditor } from './team-editor';
import { TeamQueue } from './team-queue';
import { TriageEditor } from './triage-editor';
import { TriageList } from './triage-list';
import { TriageLog } from './triage-log';
import { TriageController } from './triage.controller';

@Module({
  imports: [CvesModule, EstateModule],
  controllers: [TriageController],
  providers: [QueueUpdater, TeamQueue, TeamEditor, TriageEditor, TriageList, TriageLog],
  exports: [TriageList, TriageLog],
})
export class TriageModule {}
