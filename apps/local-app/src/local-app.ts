import { AdminModule } from '@trisage/local/admin';
import { AssetsModule } from '@trisage/local/assets';
import { AssistantModule } from '@trisage/local/assistant';
import { CommentsModule } from '@trisage/local/comments';
import { ComponentsModule } from '@trisage/local/components';
import { ConnectorsModule } from '@trisage/local/connectors';
import { CvesModule } from '@trisage/local/cves';
import { FindingsModule } from '@trisage/local/findings';
import { ImportsModule } from '@trisage/local/imports';
import { MetricsModule } from '@trisage/local/metrics';
import { ReportingModule } from '@trisage/local/reporting';
import { localServer } from '@trisage/local/server';
import { TriageModule } from '@trisage/local/triage';
import { WebhooksModule } from '@trisage/local/webhooks';

export const startLocalApp = localServer([
  AdminModule,
  AssistantModule,
  CvesModule,
  ImportsModule,
  ConnectorsModule,
  AssetsModule,
  ComponentsModule,
  FindingsModule,
  CommentsModule,
  MetricsModule,
  TriageModule,
  ReportingModule,
  WebhooksModule,
]);
