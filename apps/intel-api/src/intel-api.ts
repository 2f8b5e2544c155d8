import { AccountsModule } from '@trisage/intel/accounts';
import { LookupModule } from '@trisage/intel/lookup';
import { PublishingModule } from '@trisage/intel/publishing';
import { intelServer } from '@trisage/intel/server';
import { ThreatsModule } from '@trisage/intel/threats';
import { WebhooksModule } from '@trisage/intel/webhooks';

export const startIntelApi = intelServer([
  LookupModule,
  ThreatsModule,
  PublishingModule,
  WebhooksModule,
  AccountsModule,
]);
