import { Body, Controller, Delete, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type Caller, CurrentCaller, Needs } from '@trisage/local/identity';
import { Describe, IdParams, PageQuery } from '@trisage/server/http';
import { DeliveryLog } from './delivery/delivery-log';
import { NoticeOutbox } from './delivery/notice-outbox';
import { WebhookStore } from './webhook-store';
import { Delivery, DeliveryPage, TestResult, Webhook, WebhookChanges, WebhookList } from './webhook.dto';
import { Webhooks } from './webhooks';

const MALFORMED = { 400: 'A field is missing or malformed, or the URL is not allowed.' };
const UNKNOWN = { 404: 'There is no such webhook.' };

@ApiTags('Webhooks')
@Controller('api/webhooks')
@Needs('admin')
export class WebhooksController {
  constructor(
    private readonly webhooks: Webhooks,
    private readonly store: WebhookStore,
    private readonly outbox: NoticeOutbox,
    private readonly log: DeliveryLog,
  ) {}

  @Get()
  @Describe('Lists the webhooks', WebhookList)
  async list(): Promise<WebhookList> {
    const webhooks = await this.webhooks.list();
    return { total: webhooks.length, webhooks };
  }

  @Post()
  @Describe('Makes a webhook. Only `url` is required', Webhook, MALFORMED)
  create(@CurrentCaller() caller: Caller, @Body() given: WebhookChanges): Promise<Webhook> {
    return this.webhooks.create(caller, given);
  }

  @Post(':id')
  @Describe('Changes the fields that are sent', Webhook, { ...MALFORMED, ...UNKNOWN })
  update(
    @CurrentCaller() caller: Caller,
    @Param() { id }: IdParams,
    @Body() changes: WebhookChanges,
  ): Promise<Webhook> {
    return this.webhooks.update(caller, id, changes);
  }

  @Delete(':id')
  @Describe('Deletes a webhook and its log', Webhook, UNKNOWN)
  delete(@CurrentCaller() caller: Caller, @Param() { id }: IdParams): Promise<Webhook> {
    return this.webhooks.delete(caller, id);
  }

  @Post(':id/test')
  @Describe('Sends a test message once, and says how it went', TestResult, UNKNOWN)
  async test(@Param() { id }: IdParams): Promise<TestResult> {
    const delivery = await this.outbox.test(await this.store.get(id));
    return { ...delivery, success: delivery.status === 'delivered' };
  }

  @Get(':id/deliveries')
  @Describe('Lists its deliveries of the last 90 days, newest first', DeliveryPage, UNKNOWN)
  async deliveries(@Param() { id }: IdParams, @Query() page: PageQuery): Promise<DeliveryPage> {
    return this.log.page((await this.store.get(id)).id, page);
  }

  @Post('deliveries/:id/retry')
  @Describe('Queues a failed delivery again', Delivery, { 404: 'There is no such failed delivery.' })
  retry(@CurrentCaller() caller: Caller, @Param() { id }: IdParams): Promise<Delivery> {
    return this.log.retry(caller, id);
  }
}
