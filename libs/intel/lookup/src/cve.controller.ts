import { Body, Controller, Get, Param, Post } from '@nestjs/common';
import { ApiBody, ApiTags } from '@nestjs/swagger';
import { type Caller, CurrentCaller, Gate, RequiresReadKey } from '@trisage/intel/access';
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
import { ContextBody, ScoreBody, Scores, toScores } from './score.dto';

const EXAMPLE_IDS = ['CVE-2021-44228'];

@ApiTags('CVEs')
@Controller('v1')
export class CveController {
  constructor(
    private readonly catalog: Catalog,
    private readonly gate: Gate,
  ) {}

  @Get('lookup/:id')
  @RequiresReadKey({ sessions: true })
  @Describe('Gives a CVE with its actors and chain facts', Lookup, CVE_REFUSALS)
  async lookup(@Param() { id }: CveParams): Promise<Lookup> {
    return toLookup(await this.catalog.get(id));
  }

  @Get('context/:id')
  @RequiresReadKey()
  @Describe('Gives all that is known of a CVE', FusedContext, CVE_REFUSALS)
  async context(@Param() { id }: CveParams): Promise<FusedContext> {
    return toFusedContext(await this.catalog.get(id));
  }

  @Post('context/:id')
  @RequiresReadKey({ feature: 'contextual_tris' })
  @ApiBody({ type: ContextBody, required: false })
  @Describe("The same, with its score in an asset's context", ContextualFusedContext, CVE_REFUSALS)
  async contextual(
    @Param() { id }: CveParams,
    @Body() { context }: ContextBody,
  ): Promise<ContextualFusedContext> {
    return toContextualFusedContext(await this.catalog.get(id), context);
  }

  @Post('tris/score')
  @RequiresReadKey()
  @ApiBody({
    type: ScoreBody,
    examples: {
      'On any tier': { value: { cve_ids: EXAMPLE_IDS } },
      'With a context': { value: { cve_ids: EXAMPLE_IDS, context: { internet_facing: true } } },
    },
  })
  @Describe('Scores up to 100 CVEs; with a context, on Pro and above', Scores, {
    400: 'A field is missing or malformed.',
  })
  async score(@CurrentCaller() caller: Caller, @Body() body: ScoreBody): Promise<Scores> {
    if (body.context) this.gate.requireFeature(caller, 'contextual_tris');
    return toScores(body, await this.catalog.findAll(body.cve_ids));
  }
}
