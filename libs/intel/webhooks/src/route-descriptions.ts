import { applyDecorators } from '@nestjs/common';
import { ApiOperation, ApiResponse } from '@nestjs/swagger';
import { Describe } from '@trisage/server/http';
import { CreatedWebhook, DeletedWebhook, DeliveryAttempt, WebhookList } from './webhook.dto';
import { MOST_WEBHOOKS } from './webhooks';

const ID_REFUSALS = { 400: 'The id is malformed.', 404: 'The account has no such webhook.' };

export const DescribeCreate = (): MethodDecorator =>
  applyDecorators(
    ApiOperation({ summary: 'Adds a webhook that is told of CVEs entering the ACT band' }),
    ApiResponse({ status: 201, description: 'Created.', type: CreatedWebhook }),
    ApiResponse({
      status: 400,
      description: `A field is malformed, the URL is refused, or the account has ${MOST_WEBHOOKS} webhooks.`,
    }),
  );

export const DescribeList = (): MethodDecorator => Describe("Lists the account's webhooks", WebhookList);

export const DescribeDelete = (): MethodDecorator =>
  Describe('Deletes a webhook, with its waiting deliveries', DeletedWebhook, ID_REFUSALS);

export const DescribeTest = (): MethodDecorator =>
  Describe('Sends a signed test delivery now, and tells how it went', DeliveryAttempt, ID_REFUSALS);
