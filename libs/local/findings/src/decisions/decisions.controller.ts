import { Controller, Delete, Get, Param, Post, Query, Req } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Needs } from '@trisage/local/admin';
import { AcceptsUpload, Describe, IdParams, withUpload } from '@trisage/server/http';
import type { FastifyRequest } from 'fastify';
import {
  Exception,
  ExceptionList,
  toException,
  VexDocument,
  VexExportQuery,
  VexImportQuery,
  VexResult,
} from './decision.dto';
import { Decisions } from './decisions';
import { LARGEST_VEX_BYTES, Vex } from './vex';

@ApiTags('Decisions')
@Controller('api')
export class DecisionsController {
  constructor(
    private readonly decisions: Decisions,
    private readonly vex: Vex,
  ) {}

  @Get('exceptions')
  @Describe('Lists the decisions that cover a rule across a tag', ExceptionList)
  async exceptions(): Promise<ExceptionList> {
    const exceptions = await this.decisions.exceptions();
    return { total: exceptions.length, exceptions: exceptions.map(toException) };
  }

  @Delete('exceptions/:id')
  @Describe('Ends an exception, and opens the findings that it covered', Exception, {
    404: 'There is no such exception.',
  })
  async endException(@Param() { id }: IdParams): Promise<Exception> {
    return toException(await this.decisions.endException(id));
  }

  @Get('vex')
  @Describe('Exports the decisions in force as OpenVEX', VexDocument, { 404: 'There is none to export.' })
  export(@Query() query: VexExportQuery): Promise<VexDocument> {
    return this.vex.export(query);
  }

  @Post('vex')
  @Needs('triage')
  @AcceptsUpload(VexImportQuery)
  @Describe('Applies an OpenVEX document to the findings', VexResult, {
    400: 'The document is malformed. Nothing was changed.',
    413: 'It is over 10 MB.',
  })
  import(@Req() request: FastifyRequest): Promise<VexResult> {
    return withUpload(
      request,
      { maxBytes: LARGEST_VEX_BYTES, optionsType: VexImportQuery },
      ({ file, filename, options }) => this.vex.import(file, filename ?? 'upload', options.dryRun),
    );
  }
}
