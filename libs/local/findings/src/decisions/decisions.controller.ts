import { Controller, Delete, Get, Param, Post, Query, Req } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Estate } from '@trisage/local/estate';
import { type Caller, CurrentCaller, Needs } from '@trisage/local/identity';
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
import { LARGEST_VEX_BYTES, Vex } from './vex';

@ApiTags('Decisions')
@Controller('api')
export class DecisionsController {
  constructor(
    private readonly estate: Estate,
    private readonly vex: Vex,
  ) {}

  @Get('exceptions')
  @Describe('Lists the decisions that cover a rule across a tag', ExceptionList)
  async exceptions(@CurrentCaller() caller: Caller): Promise<ExceptionList> {
    const exceptions = await this.estate.read(caller.scope).rules.exceptions();
    return { total: exceptions.length, exceptions: exceptions.map(toException) };
  }

  @Delete('exceptions/:id')
  @Describe('Ends an exception, and opens the findings that it covered', Exception, {
    404: 'There is no such exception.',
  })
  async endException(@CurrentCaller() caller: Caller, @Param() { id }: IdParams): Promise<Exception> {
    return toException(await this.estate.edit(caller, (edit) => edit.endException(id)));
  }

  @Get('vex')
  @Describe('Exports the decisions in force as OpenVEX', VexDocument, { 404: 'There is none to export.' })
  export(@CurrentCaller() caller: Caller, @Query() query: VexExportQuery): Promise<VexDocument> {
    return this.vex.export(caller, query);
  }

  @Post('vex')
  @Needs('triage')
  @AcceptsUpload(VexImportQuery)
  @Describe('Applies an OpenVEX document to the findings', VexResult, {
    400: 'The document is malformed. Nothing was changed.',
    413: 'It is over 10 MB.',
  })
  import(@CurrentCaller() caller: Caller, @Req() request: FastifyRequest): Promise<VexResult> {
    return withUpload(
      request,
      { maxBytes: LARGEST_VEX_BYTES, optionsType: VexImportQuery },
      ({ file, filename, options }) => this.vex.import(caller, file, filename ?? 'upload', options.dryRun),
    );
  }
}
