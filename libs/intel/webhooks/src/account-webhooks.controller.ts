import { Body, Controller, Delete, Get, Param, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type Caller, CurrentCaller, RequiresSession } from '@trisage/intel/access';
import { IdParams } from '@trisage/server/http';
import { DescribeCreate, DescribeDelete, DescribeList, DescribeTest } from './route-descriptions';
import { CreatedWebhook, DeletedWebhook, DeliveryAttempt, NewWebhook, WebhookList } from './webhook.dto';
import { Webhooks } from './webhooks';

/** Not a subclass of the /v1 controller: access rules are kept by handler, so each needs its own. */
@ApiTags('Webhooks')
@Controller('account/webhooks')
@RequiresSession({ feature: 'webhooks' })
export class AccountWebhooksController {
  constructor(private readonly webhooks: Webhooks) {}

  @Post()
  @DescribeCreate()
  create(@Body() body: NewWebhook, @CurrentCaller() { accountId }: Caller): Promise<CreatedWebhook> {
    return this.webhooks.create(accountId, body);
  }

  @Get()
  @DescribeList()
  list(@CurrentCaller() { accountId }: Caller): Promise<WebhookList> {
    return this.webhooks.list(accountId);
  }

  @Delete(':id')
  @DescribeDelete()
  delete(@Param() { id }: IdParams, @CurrentCaller() { accountId }: Caller): Promise<DeletedWebhook> {
    return this.webhooks.delete(accountId, id);
  }

  @Post(':id/test')
  @DescribeTest()
  test(@Param() { id }: IdParams, @CurrentCaller() { accountId }: Caller): Promise<DeliveryAttempt> {
    return this.webhooks.test(accountId, id);
  }
}
