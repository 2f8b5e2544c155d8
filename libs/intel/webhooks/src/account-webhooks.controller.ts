import { Body, Controller, Delete, Get, Param, Post } from '@nestjs/common';
import { ApiResponse, ApiTags } from '@nestjs/swagger';
import { type Caller, CurrentCaller, Limiter, RequiresSession } from '@trisage/intel/access';
import { IdParams } from '@trisage/server/http';
import { DescribeCreate, DescribeDelete, DescribeList, DescribeTest } from './route-descriptions';
import { CreatedWebhook, DeletedWebhook, DeliveryAttempt, NewWebhook, WebhookList } from './webhook.dto';
import { Webhooks } from './webhooks';

// A session's calls are charged to no key, so without this an account could send without limit.
const TEST_SENDS = { perMinute: 10, perDay: 200 };

/** Not a subclass of the /v1 controller: access rules are kept by handler, so each needs its own. */
@ApiTags('Webhooks')
@Controller('account/webhooks')
@RequiresSession({ feature: 'webhooks' })
export class AccountWebhooksController {
  constructor(
    private readonly webhooks: Webhooks,
    private readonly limiter: Limiter,
  ) {}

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
  @ApiResponse({ status: 429, description: 'Too many tests. Retry-After says for how many seconds.' })
  async test(@Param() { id }: IdParams, @CurrentCaller() { accountId }: Caller): Promise<DeliveryAttempt> {
    await this.limiter.take(`webhook tests of ${accountId}`, TEST_SENDS);
    return this.webhooks.test(accountId, id);
  }
}
