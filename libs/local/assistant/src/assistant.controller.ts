import type { Readable } from 'node:stream';
import { Body, Controller, Ip, Param, Post, Query, Res } from '@nestjs/common';
import { ApiBody, ApiTags } from '@nestjs/swagger';
import { DetailParams } from '@trisage/local/cves';
import { type Caller, CurrentCaller, Needs } from '@trisage/local/identity';
import { CVE_REFUSALS, Describe, IdParams } from '@trisage/server/http';
import type { FastifyReply } from 'fastify';
import { AnalysisOptions, ChatBody, GuideOptions, Remediation } from './assistant.dto';
import { Analyses } from './features/analyses';
import { Chats } from './features/chats';
import { type GuideRequest, Guides } from './features/guides';
import { departureOf, DescribeStream, streamOf } from './text-stream';

const REFUSALS = {
  400: 'A field is malformed.',
  403: "The free tier's generations are used up for today.",
  429: 'Too many answers are being written, or were asked for.',
  503: 'There is no model, or it failed.',
};
const GUIDE_REFUSALS = { ...REFUSALS, ...CVE_REFUSALS };
const PASSTHROUGH = { passthrough: true };

@ApiTags('Assistant')
@Controller('api')
export class AssistantController {
  constructor(
    private readonly guides: Guides,
    private readonly analyses: Analyses,
    private readonly chats: Chats,
  ) {}

  @Post('cves/:id/remediate')
  @Needs('read')
  @ApiBody({ type: GuideOptions, required: false })
  @Describe("Gives a CVE's remediation guide", Remediation, GUIDE_REFUSALS)
  remediate(
    @CurrentCaller() caller: Caller,
    @Param() { id }: DetailParams,
    @Query() query: GuideOptions,
    @Body() body: GuideOptions,
    @Res(PASSTHROUGH) reply: FastifyReply,
  ): Promise<Remediation> {
    return this.guides.whole(caller, requestOf(id, query, body), departureOf(reply));
  }

  @Post('cves/:id/remediate/stream')
  @Needs('read')
  @ApiBody({ type: GuideOptions, required: false })
  @DescribeStream("Streams a CVE's remediation guide", GUIDE_REFUSALS)
  async streamGuide(
    @CurrentCaller() caller: Caller,
    @Param() { id }: DetailParams,
    @Query() query: GuideOptions,
    @Body() body: GuideOptions,
    @Res(PASSTHROUGH) reply: FastifyReply,
  ): Promise<Readable> {
    const { pieces } = await this.guides.open(caller, requestOf(id, query, body), departureOf(reply));
    return streamOf(reply, pieces);
  }

  @Post('cves/:id/script/stream')
  @Needs('read')
  @ApiBody({ type: GuideOptions, required: false })
  @DescribeStream('Streams a bash and a PowerShell script, for review', GUIDE_REFUSALS)
  async streamScripts(
    @CurrentCaller() caller: Caller,
    @Param() { id }: DetailParams,
    @Query() query: GuideOptions,
    @Body() body: GuideOptions,
    @Res(PASSTHROUGH) reply: FastifyReply,
  ): Promise<Readable> {
    return streamOf(reply, await this.guides.scripts(caller, requestOf(id, query, body), departureOf(reply)));
  }

  @Post('assets/imports/:id/analyze')
  @Needs('read')
  @ApiBody({ type: AnalysisOptions, required: false })
  @DescribeStream('Streams an executive summary of an import', {
    ...REFUSALS,
    404: 'There is no such import.',
  })
  async analyze(
    @CurrentCaller() caller: Caller,
    @Param() { id }: IdParams,
    @Query() query: AnalysisOptions,
    @Body() body: AnalysisOptions,
    @Res(PASSTHROUGH) reply: FastifyReply,
  ): Promise<Readable> {
    const options = {
      mode: body.mode ?? query.mode,
      publicFacingHosts: body.publicFacingHosts ?? query.publicFacingHosts,
    };
    return streamOf(reply, await this.analyses.of(caller, id, options, departureOf(reply)));
  }

  @Post('chat')
  @Needs('read')
  @DescribeStream('Answers a question from the catalog and your findings', REFUSALS)
  async chat(
    @CurrentCaller() caller: Caller,
    @Body() body: ChatBody,
    @Ip() address: string,
    @Res(PASSTHROUGH) reply: FastifyReply,
  ): Promise<Readable> {
    return streamOf(reply, await this.chats.answer(caller, body, address, departureOf(reply)));
  }
}

function requestOf(id: string, query: GuideOptions, body: GuideOptions): GuideRequest {
  return { id, mode: body.mode ?? query.mode ?? 'fast', force: body.force ?? query.force ?? false };
}
