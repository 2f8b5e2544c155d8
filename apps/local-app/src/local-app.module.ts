import { Module } from '@nestjs/common';
import { AdminModule } from '@trisage/local/admin';
import { AssistantModule } from '@trisage/local/assistant';
import { CvesModule } from '@trisage/local/cves';
import { FindingsModule } from '@trisage/local/findings';
import { MetricsModule } from '@trisage/local/metrics';
import { ReportingModule } from '@trisage/local/reporting';
import { TriageModule } from '@trisage/local/triage';
import { WebhooksModule } from '@trisage/local/webhooks';

@Module({
  imports: [
    AdminModule,
    AssistantModule,
    CvesModule,
    FindingsModule,
    MetricsModule,
    TriageModule,
    ReportingModule,
    WebhooksModule,
  ],
})
export class LocalAppModule {}
