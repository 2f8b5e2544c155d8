import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { distinct } from '@trisage/collections';
import { Estate, FindingsQuery } from '@trisage/local/estate';
import { type Caller, CurrentCaller, Needs, Users } from '@trisage/local/identity';
import { Describe, IdParams } from '@trisage/server/http';
import { FindingsUpdateBody, FindingsUpdated, FindingUpdateBody } from './decisions/decision.dto';
import { Decisions } from './decisions/decisions';
import { FindingDetail, FindingPage, Names, UpdatedFinding } from './finding-detail.dto';

const REFUSALS = { 400: 'A field is missing or malformed.', 404: 'There is no such finding.' };

@ApiTags('Findings')
@Controller('api/findings')
export class FindingsController {
  constructor(
    private readonly estate: Estate,
    private readonly decisions: Decisions,
    private readonly users: Users,
  ) {}

  @Get()
  @Describe('Lists findings, highest first', FindingPage, { 400: 'A filter is malformed.' })
  list(@CurrentCaller() caller: Caller, @Query() query: FindingsQuery): Promise<FindingPage> {
    return this.estate.read(caller.scope).findings.page(query);
  }

  @Get('names')
  @Describe('Lists the owners, assignees and tags that are in use, up to 1,000 of each', Names)
  async names(@CurrentCaller() caller: Caller): Promise<Names> {
    const names = await this.estate.read(caller.scope).findings.names();
    return { ...names, assignees: distinct([...(await this.users.namesFor(caller)), ...names.assignees]) };
  }

  @Get(':id')
  @Describe("Shows a finding, with the scanners' words and its history", FindingDetail, REFUSALS)
  detail(@CurrentCaller() caller: Caller, @Param() { id }: IdParams): Promise<FindingDetail> {
    return this.estate.read(caller.scope).findings.detail(id);
  }

  @Post('batch')
  @Needs('triage')
  @Describe('Makes one change to many findings, or to none if one refuses it', FindingsUpdated, REFUSALS)
  async updateAll(
    @CurrentCaller() caller: Caller,
    @Body() { ids, skipInapplicable, ...update }: FindingsUpdateBody,
  ): Promise<FindingsUpdated> {
    const outcome = await this.decisions.update(caller, ids, update, { skipInapplicable });
    return { updated: new Set(ids).size - outcome.skipped.length - outcome.requested, ...outcome };
  }

  @Post(':id')
  @Needs('triage')
  @Describe('Assigns a finding, accepts its risk, dismisses it or opens it again', UpdatedFinding, REFUSALS)
  async update(
    @CurrentCaller() caller: Caller,
    @Param() { id }: IdParams,
    @Body() update: FindingUpdateBody,
  ): Promise<UpdatedFinding> {
    const { requestIds } = await this.decisions.update(caller, [id], update);
    return {
      ...(await this.estate.readEdited(caller.scope).findings.detail(id)),
      requestId: requestIds[0] ?? null,
    };
  }
}
