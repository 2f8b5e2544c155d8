import { Module } from '@nestjs/common';
import { AccessModule } from '@trisage/intel/access';
import { PublishingModule } from '@trisage/intel/publishing';
import { AddressGuard, SecretBox } from '@trisage/server/delivery';
import { Platform, Settings } from '@trisage/server/platform';
import { AccountWebhooksController } from './account-webhooks.controller';
import { BoardOutbox } from './board-outbox';
import { Webhooks } from './webhooks';
import { WebhooksController } from './webhooks.controller';

@Module({
  imports: [AccessModule, PublishingModule],
  controllers: [WebhooksController, AccountWebhooksController],
  providers: [
    {
      provide: AddressGuard,
      inject: [Settings],
      useFactory: (settings: Settings) => new AddressGuard({ allowHosts: settings.webhookAllowHosts }),
    },
    {
      provide: SecretBox,
      inject: [Platform],
      useFactory: ({ secretKey }: Platform) => new SecretBox(secretKey),
    },
    BoardOutbox,
    Webhooks,
  ],
})
export class WebhooksModule {}
