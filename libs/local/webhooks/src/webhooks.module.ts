import { Module } from '@nestjs/common';
import { EstateModule } from '@trisage/local/estate';
import { RequestsModule } from '@trisage/local/requests';
import { TriageModule } from '@trisage/local/triage';
import { AddressGuard } from '@trisage/server/delivery';
import { Settings } from '@trisage/server/platform';
import { DeliveryLog } from './delivery/delivery-log';
import { NoticeOutbox } from './delivery/notice-outbox';
import { CveEvents } from './events/cve-events';
import { RequestEvents } from './events/request-events';
import { Subscriptions } from './events/subscriptions';
import { TicketMaker } from './events/ticket-maker';
import { TriageEvents } from './events/triage-events';
import { WebhookStore } from './webhook-store';
import { Webhooks } from './webhooks';
import { WebhooksController } from './webhooks.controller';

const THIS_MACHINE = ['localhost', '127.0.0.1', '::1'];

@Module({
  imports: [EstateModule, RequestsModule, TriageModule],
  controllers: [WebhooksController],
  providers: [
    {
      provide: AddressGuard,
      inject: [Settings],
      useFactory: ({ webhookAllowHosts }: Settings) =>
        new AddressGuard({ allowHosts: [...THIS_MACHINE, ...webhookAllowHosts], allowPrivate: true }),
    },
    CveEvents,
    DeliveryLog,
    NoticeOutbox,
    RequestEvents,
    Subscriptions,
    TicketMaker,
    TriageEvents,
    WebhookStore,
    Webhooks,
  ],
})
export class WebhooksModule {}
