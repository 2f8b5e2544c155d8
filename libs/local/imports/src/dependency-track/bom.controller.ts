import { Controller, Get, Param, Post, Put, Req } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type Caller, CurrentCaller, Needs } from '@trisage/local/identity';
import { AcceptsUpload, Describe, withUpload } from '@trisage/server/http';
import { Settings } from '@trisage/server/platform';
import type { FastifyRequest } from 'fastify';
import { BomAccepted, BomFields, Processing, TokenParams } from './bom.dto';
import { BomUploads } from './bom-uploads';

const SUMMARY = 'Imports an SBOM as Dependency-Track takes it: in a form, or in JSON with `bom` in base64';
const REFUSALS = {
  400: 'The SBOM is missing, cut off or of an unknown format, or no project is named. Nothing was stored.',
  413: 'The SBOM is too large.',
};
const BASE64_GROWTH = 1.5;

/** The part of Dependency-Track's API that pipelines use to upload. */
@ApiTags('Dependency-Track')
@Needs('import')
@Controller('api/v1')
export class BomController {
  constructor(
    private readonly settings: Settings,
    private readonly uploads: BomUploads,
  ) {}

  @Put('bom')
  @AcceptsUpload(BomFields, 'bom')
  @Describe(SUMMARY, BomAccepted, REFUSALS)
  put(@CurrentCaller() caller: Caller, @Req() request: FastifyRequest): Promise<BomAccepted> {
    return this.post(caller, request);
  }

  @Post('bom')
  @AcceptsUpload(BomFields, 'bom')
  @Describe(SUMMARY, BomAccepted, REFUSALS)
  post(@CurrentCaller() caller: Caller, @Req() request: FastifyRequest): Promise<BomAccepted> {
    const limits = {
      maxBytes: this.settings.maxUploadBytes * BASE64_GROWTH,
      optionsType: BomFields,
      field: 'bom',
    };
    return withUpload(request, limits, (upload) => this.uploads.store(caller, upload));
  }

  @Get(['event/token/:token', 'bom/token/:token'])
  @Needs('import', 'read')
  @Describe('Tells whether an upload is still being processed', Processing)
  processing(@Param() _: TokenParams): Processing {
    return { processing: false };
  }
}
