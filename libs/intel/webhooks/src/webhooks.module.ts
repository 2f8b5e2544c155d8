import { Module } from '@nestjs/common';
import { AccessModule } from '@trisage/intel/access';
import { PublishingModule } from '@trisage/intel/publishing';
import { AddressGuard, SecretBox, Sender } from '@trisage/server/delivery';
import { Platform, Settings } from '@trisage/server/platform';
import { AccountWebhooksController } from './account-webhooks.controller';
import { Courier } from './courier';
import { Dispatcher } from './dispatcher';
import { Outbox } from './outbox';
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
    { provide: Sender, inject: [AddressGuard], useFactory: (guard: AddressGuard) => new Sender(guard) },
    {
      provide: SecretBox,
      inject: [Platform],
      useFactory: ({ secretKey }: Platform) => new SecretBox(secretKey),
    },
    Courier,
    Dispatcher,
    Outbox,
    Webhooks,
  ],
})
export class WebhooksModule {}
