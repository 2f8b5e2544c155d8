import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type Caller, CurrentCaller } from '@trisage/local/identity';
import { ExceptionRequests } from '@trisage/local/requests';
import { Describe, IdParams } from '@trisage/server/http';
import { Approvals } from './approvals';
import { ExceptionRequest, RequestPage, RequestsQuery, VerdictBody } from './requests.dto';

@ApiTags('Decisions')
@Controller('api/requests')
export class RequestsController {
  constructor(
    private readonly requests: ExceptionRequests,
    private readonly approvals: Approvals,
  ) {}

  @Get()
  @Describe('Lists the requests for exceptions, the pending ones first', RequestPage, {
    400: 'A filter is malformed.',
  })
  list(@CurrentCaller() caller: Caller, @Query() query: RequestsQuery): Promise<RequestPage> {
    return this.requests.page(caller, query);
  }

  @Post(':id')
  @Describe('Approves or rejects a request', ExceptionRequest, {
    400: 'A field is missing or malformed.',
    403: "The caller is no admin, or the request is the caller's own.",
    404: 'There is no such request.',
    409: 'It is decided already, or no longer fits its findings.',
  })
  decide(
    @CurrentCaller() caller: Caller,
    @Param() { id }: IdParams,
    @Body() { decision, comment }: VerdictBody,
  ): Promise<ExceptionRequest> {
    const state = decision === 'approve' ? 'approved' : 'rejected';
    return this.approvals.decide(caller, id, { state, comment: comment ?? null });
  }
}
