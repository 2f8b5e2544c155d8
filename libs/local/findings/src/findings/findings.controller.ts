import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Needs } from '@trisage/local/admin';
import { Describe, IdParams } from '@trisage/server/http';
import { FindingsUpdateBody, FindingUpdateBody } from '../decisions/decision.dto';
import { Decisions } from '../decisions/decisions';
import { Updated } from '../editing/updated.dto';
import { FindingList } from './finding-list';
import { FindingDetail, FindingPage, FindingsQuery } from './finding.dto';

const REFUSALS = { 400: 'A field is missing or malformed.', 404: 'There is no such finding.' };

@ApiTags('Findings')
@Controller('api/findings')
export class FindingsController {
  constructor(
    private readonly findings: FindingList,
    private readonly decisions: Decisions,
  ) {}

  @Get()
  @Describe('Lists findings, highest first', FindingPage, { 400: 'A filter is malformed.' })
  list(@Query() query: FindingsQuery): Promise<FindingPage> {
    return this.findings.page(query);
  }

  @Get(':id')
  @Describe("Shows a finding, with the scanners' words and its history", FindingDetail, REFUSALS)
  detail(@Param() { id }: IdParams): Promise<FindingDetail> {
    return this.findings.detail(id);
  }

  @Post('batch')
  @Needs('triage')
  @Describe('Makes one change to many findings, or to none if one refuses it', Updated, REFUSALS)
  async updateAll(@Body() { ids, ...update }: FindingsUpdateBody): Promise<Updated> {
    await this.decisions.update(ids, update);
    return { updated: new Set(ids).size };
  }

  @Post(':id')
  @Needs('triage')
  @Describe('Assigns a finding, accepts its risk, dismisses it or opens it again', FindingDetail, REFUSALS)
  async update(@Param() { id }: IdParams, @Body() update: FindingUpdateBody): Promise<FindingDetail> {
    await this.decisions.update([id], update);
    return this.findings.detail(id);
  }
}
