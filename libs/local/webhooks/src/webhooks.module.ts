import { Module } from '@nestjs/common';
import { EstateModule } from '@trisage/local/estate';
import { TriageModule } from '@trisage/local/triage';
import { AddressGuard, Sender } from '@trisage/server/delivery';
import { Settings } from '@trisage/server/platform';
import { Dispatcher } from './delivery/dispatcher';
import { Outbox } from './delivery/outbox';
import { Announcer } from './news/announcer';
import { CveNews } from './news/cve-news';
import { TicketMaker } from './news/ticket-maker';
import { TriageNews } from './news/triage-news';
import { WebhookStore } from './webhook-store';
import { Webhooks } from './webhooks';
import { WebhooksController } from './webhooks.controller';

const THIS_MACHINE = ['localhost', '127.0.0.1', '::1'];
const news = [Announcer, TriageNews, CveNews, TicketMaker];

@Module({
  imports: [EstateModule, TriageModule],
  controllers: [WebhooksController],
  providers: [
    {
      provide: AddressGuard,
      inject: [Settings],
      useFactory: ({ webhookAllowHosts }: Settings) =>
        new AddressGuard({ allowHosts: [...THIS_MACHINE, ...webhookAllowHosts], allowPrivate: true }),
    },
    { provide: Sender, inject: [AddressGuard], useFactory: (guard: AddressGuard) => new Sender(guard) },
    ...news,
    Dispatcher,
    Outbox,
    WebhookStore,
    Webhooks,
  ],
})
export class WebhooksModule {}
