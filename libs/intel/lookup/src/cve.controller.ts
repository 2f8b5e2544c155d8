import { Body, Controller, Get, Param, Post, Req, Res } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { ApiBody, ApiParam, ApiTags } from '@nestjs/swagger';
import { type Caller, CurrentCaller, Gate, RequiresReadKey } from '@trisage/intel/access';
import { Catalog } from '@trisage/server/catalog';
import { answerDirectly, CVE_REFUSALS, cveId, cveIdOf, CveParams, Describe } from '@trisage/server/http';
import { andThen } from '@trisage/server/platform';
import type { FastifyReply, FastifyRequest } from 'fastify';
import {
  ContextualFusedContext,
  FusedContext,
  Lookup,
  toContextualFusedContext,
  toFusedContext,
  toLookup,
} from './context.dto';
import { Cve } from './cve.dto';
import { RecordCache } from './record-cache';
import { sendWithOthers } from './send-with-others';
import { ContextBody, ScoreBody, Scores, toScores } from './score.dto';

const LOOKUP_ACCESS = { sessions: true };

@ApiTags('CVEs')
@Controller('v1')
export class CveController {
  constructor(
    private readonly catalog: Catalog,
    private readonly records: RecordCache,
    private readonly gate: Gate,
    adapterHost: HttpAdapterHost,
  ) {
    const rule = { ...LOOKUP_ACCESS, scope: 'read', route: '/v1/cve/{id}' } as const;
    answerDirectly(adapterHost, '/v1/cve/:id', (request, reply) =>
      andThen(gate.admit(request, rule), () => this.find(request, reply)),
    );
  }

  @Get('cve/:id')
  @RequiresReadKey(LOOKUP_ACCESS)
  @Describe('Looks up one CVE', Cve, CVE_REFUSALS)
  @ApiParam({ name: 'id', schema: cveId.schema, description: 'In any letter case.' })
  find(@Req() request: FastifyRequest, @Res() reply: FastifyReply): void | Promise<void> {
    return andThen(this.records.json(cveIdOf(request.params)), (json) => sendWithOthers(reply, json));
  }

  @Get('lookup/:id')
  @RequiresReadKey(LOOKUP_ACCESS)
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
  @Describe('Scores up to 100 CVEs; with a context, on Pro and above', Scores, {
    400: 'A field is missing or malformed.',
  })
  async score(@CurrentCaller() caller: Caller, @Body() body: ScoreBody): Promise<Scores> {
    if (body.context) this.gate.requireFeature(caller, 'contextual_tris');
    return toScores(body, await this.catalog.findAll(body.cve_ids));
  }
}
