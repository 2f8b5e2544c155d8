import { Module } from '@nestjs/common';
import { EstateModule } from '@trisage/local/estate';
import { RequestsModule } from '@trisage/local/requests';
import { TriageModule } from '@trisage/local/triage';
import { AddressGuard, localAddressGuard } from '@trisage/server/delivery';
import { Settings } from '@trisage/server/platform';
import { ConsoleUrl } from './console-url';
import { DeliveryLog } from './delivery/delivery-log';
import { NoticeOutbox } from './delivery/notice-outbox';
import { DigestSender } from './digests/digest-sender';
import { Digests } from './digests/digests';
import { DigestsController } from './digests/digests.controller';
import { CveEvents } from './events/cve-events';
import { RequestEvents } from './events/request-events';
import { Subscriptions } from './events/subscriptions';
import { TriageEvents } from './events/triage-events';
import { FindingKeys } from './tickets/finding-keys';
import { TicketOutbox } from './tickets/ticket-outbox';
import { TicketPlanner } from './tickets/ticket-planner';
import { TicketRules } from './tickets/ticket-rules';
import { TicketSync } from './tickets/ticket-sync';
import { TicketWriter } from './tickets/ticket-writer';
import { Tickets } from './tickets/tickets';
import { TicketsController } from './tickets/tickets.controller';
import { TrackerClients } from './tickets/tracker-clients';
import { WebhookStore } from './webhook-store';
import { Webhooks } from './webhooks';
import { WebhooksController } from './webhooks.controller';

@Module({
  imports: [EstateModule, RequestsModule, TriageModule],
  controllers: [WebhooksController, TicketsController, DigestsController],
  providers: [
    { provide: AddressGuard, inject: [Settings], useFactory: localAddressGuard },
    ConsoleUrl,
    CveEvents,
    DeliveryLog,
    Digests,
    DigestSender,
    FindingKeys,
    NoticeOutbox,
    RequestEvents,
    Subscriptions,
    TicketOutbox,
    TicketPlanner,
    TicketRules,
    Tickets,
    TicketSync,
    TicketWriter,
    TrackerClients,
    TriageEvents,
    WebhookStore,
    Webhooks,
  ],
})
export class WebhooksModule {}
