import { Controller, Post, Req } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { AcceptsUpload, Describe, withUpload } from '@trisage/server/http';
import { Settings } from '@trisage/server/platform';
import type { FastifyRequest } from 'fastify';
import { ImportQuery, ImportResult, toImportResult } from './import.dto';
import { Importer } from './importer';

@ApiTags('Scanner import')
@Controller('api/scanner')
export class ScannerController {
  constructor(
    private readonly settings: Settings,
    private readonly importer: Importer,
  ) {}

  @Post('import')
  @AcceptsUpload(ImportQuery)
  @Describe("Imports a scanner's report", ImportResult, {
    400: 'The report is cut off, malformed or of an unknown format. Nothing was stored.',
    413: 'The report is too large, as sent or once unzipped.',
  })
  import(@Req() request: FastifyRequest): Promise<ImportResult> {
    const maxBytes = this.settings.maxUploadBytes;
    return withUpload(
      request,
      { maxBytes, optionsType: ImportQuery },
      async ({ file, filename, options }) => {
        const name = options.filename ?? filename ?? 'upload';
        return toImportResult(
          await this.importer.import(file, { ...options, filename: name, maxBytes }),
          options.dryRun,
        );
      },
    );
  }
}
