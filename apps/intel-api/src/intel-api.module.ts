import { Module } from '@nestjs/common';
import { AccountsModule } from '@trisage/intel/accounts';
import { LookupModule } from '@trisage/intel/lookup';
import { PublishingModule } from '@trisage/intel/publishing';
import { ThreatsModule } from '@trisage/intel/threats';
import { WebhooksModule } from '@trisage/intel/webhooks';

@Module({ imports: [LookupModule, ThreatsModule, PublishingModule, WebhooksModule, AccountsModule] })
export class IntelApiModule {}
