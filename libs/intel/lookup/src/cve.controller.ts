import { Body, Controller, Get, Param, Post } from '@nestjs/common';
import { ApiBody, ApiTags } from '@nestjs/swagger';
import { RequiresReadKey } from '@trisage/intel/access';
import { Catalog } from '@trisage/server/catalog';
import { CVE_REFUSALS, CveParams, Describe } from '@trisage/server/http';
import {
  ContextualFusedContext,
  FusedContext,
  Lookup,
  toContextualFusedContext,
  toFusedContext,
  toLookup,
} from './context.dto';
import { Cve, toCve } from './cve.dto';
import { ContextBody, ScoreBody, Scores, toScores } from './score.dto';

@ApiTags('CVEs')
@Controller('v1')
@RequiresReadKey()
export class CveController {
  constructor(private readonly catalog: Catalog) {}

  @Get('cve/:id')
  @Describe('Looks up one CVE', Cve, CVE_REFUSALS)
  async find(@Param() { id }: CveParams): Promise<Cve> {
    return toCve(await this.catalog.get(id));
  }

  @Get('lookup/:id')
  @Describe('Gives a CVE with its actors and chain facts', Lookup, CVE_REFUSALS)
  async lookup(@Param() { id }: CveParams): Promise<Lookup> {
    return toLookup(await this.catalog.get(id));
  }

  @Get('context/:id')
  @Describe('Gives all that is known of a CVE', FusedContext, CVE_REFUSALS)
  async context(@Param() { id }: CveParams): Promise<FusedContext> {
    return toFusedContext(await this.catalog.get(id));
  }

  @Post('context/:id')
  @ApiBody({ type: ContextBody, required: false })
  @Describe("The same, with its score in an asset's context", ContextualFusedContext, CVE_REFUSALS)
  async contextual(
    @Param() { id }: CveParams,
    @Body() { context }: ContextBody,
  ): Promise<ContextualFusedContext> {
    return toContextualFusedContext(await this.catalog.get(id), context);
  }

  @Post('tris/score')
  @Describe('Scores up to 100 CVEs', Scores, { 400: 'A field is missing or malformed.' })
  async score(@Body() body: ScoreBody): Promise<Scores> {
    return toScores(body, await this.catalog.findAll(body.cve_ids));
  }
}
