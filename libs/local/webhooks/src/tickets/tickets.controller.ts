import { Body, Controller, Delete, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type Caller, CurrentCaller, Needs } from '@trisage/local/identity';
import { Describe, IdParams } from '@trisage/server/http';
import { TicketRules } from './ticket-rules';
import {
  RequestedTickets,
  Ticket,
  TicketPage,
  TicketRequest,
  TicketRule,
  TicketRuleBody,
  TicketRuleList,
  TicketRulePreview,
  TicketsQuery,
  TrackerList,
} from './ticket.dto';
import { Tickets } from './tickets';

const UNKNOWN = { 404: 'There is no such ticket.' };
const BAD_RULE = {
  400: 'A field is malformed, or the webhook is no tracker for this team.',
  404: 'There is no such webhook.',
};

@ApiTags('Tickets')
@Controller('api/tickets')
export class TicketsController {
  constructor(
    private readonly tickets: Tickets,
    private readonly rules: TicketRules,
  ) {}

  @Get()
  @Describe('Lists the tickets, newest first', TicketPage, { 400: 'A filter is malformed.' })
  list(@CurrentCaller() caller: Caller, @Query() query: TicketsQuery): Promise<TicketPage> {
    return this.tickets.page(caller, query);
  }

  @Post()
  @Needs('triage')
  @Describe(
    'Makes one ticket for each fix and team among these findings, unless it exists',
    RequestedTickets,
    {
      400: "No finding is open, too many tickets are needed, or the tracker is another team's.",
      404: 'There is no such tracker or finding.',
    },
  )
  request(@CurrentCaller() caller: Caller, @Body() request: TicketRequest): Promise<RequestedTickets> {
    return this.tickets.request(caller, request);
  }

  @Get('trackers')
  @Describe('Lists the trackers in which the caller can have tickets', TrackerList)
  async trackers(@CurrentCaller() caller: Caller): Promise<TrackerList> {
    const trackers = await this.tickets.trackers(caller);
    return { total: trackers.length, trackers };
  }

  @Get('rules')
  @Needs('admin')
  @Describe('Lists the rules that make tickets', TicketRuleList)
  async listRules(): Promise<TicketRuleList> {
    const rules = await this.rules.list();
    return { total: rules.length, rules };
  }

  @Post('rules')
  @Describe("Sets a team's rule for a tracker", TicketRule, BAD_RULE)
  saveRule(@CurrentCaller() caller: Caller, @Body() rule: TicketRuleBody): Promise<TicketRule> {
    return this.rules.save(caller, rule);
  }

  @Post('rules/preview')
  @Describe('Says which tickets a rule would make, and stores nothing', TicketRulePreview, BAD_RULE)
  previewRule(@CurrentCaller() caller: Caller, @Body() rule: TicketRuleBody): Promise<TicketRulePreview> {
    return this.rules.preview(caller, rule);
  }

  @Delete('rules/:id')
  @Describe('Deletes a rule. Its tickets are still followed', TicketRule, { 404: 'There is no such rule.' })
  deleteRule(@CurrentCaller() caller: Caller, @Param() { id }: IdParams): Promise<TicketRule> {
    return this.rules.delete(caller, id);
  }

  @Post(':id/refresh')
  @Needs('triage')
  @Describe("Asks the tracker for a ticket's state now, and sends what is waiting", Ticket, UNKNOWN)
  refresh(@CurrentCaller() caller: Caller, @Param() { id }: IdParams): Promise<Ticket> {
    return this.tickets.refresh(caller, id);
  }

  @Delete(':id')
  @Needs('triage')
  @Describe(
    'Forgets a ticket, so that its findings can get another. It stays in the tracker',
    Ticket,
    UNKNOWN,
  )
  forget(@CurrentCaller() caller: Caller, @Param() { id }: IdParams): Promise<Ticket> {
    return this.tickets.forget(caller, id);
  }
}
