import { applyDecorators, Controller, Post, Req } from '@nestjs/common';
import { ApiOperation, ApiResponse, ApiTags } from '@nestjs/swagger';
import { type Caller, CurrentCaller, Needs } from '@trisage/local/identity';
import { AcceptsUpload, Refusals, withUpload } from '@trisage/server/http';
import { Settings } from '@trisage/server/platform';
import type { FastifyRequest } from 'fastify';
import { ScanFields, ScanImported } from './scan.dto';
import { ScanUploads } from './scan-uploads';

function TakesScan(summary: string): MethodDecorator {
  return applyDecorators(
    AcceptsUpload(ScanFields),
    ApiOperation({ summary }),
    ApiResponse({ status: 201, description: 'Stored.', type: ScanImported }),
    Refusals({
      400: 'The scan_type is unknown, the file is not of that type, or no engagement is named. Nothing was stored.',
      404: 'The test is one of an import that has been undone.',
      413: 'The file is too large.',
    }),
  );
}

/** The part of DefectDojo's API that pipelines use to upload. */
@ApiTags('DefectDojo')
@Needs('import')
@Controller('api/v2')
export class ScanController {
  constructor(
    private readonly settings: Settings,
    private readonly uploads: ScanUploads,
  ) {}

  @Post('import-scan')
  @TakesScan('Imports a report as DefectDojo takes it')
  importScan(@CurrentCaller() caller: Caller, @Req() request: FastifyRequest): Promise<ScanImported> {
    return this.receive(caller, request, false);
  }

  @Post('reimport-scan')
  @TakesScan("Imports a test's next report, and closes what it no longer shows")
  reimportScan(@CurrentCaller() caller: Caller, @Req() request: FastifyRequest): Promise<ScanImported> {
    return this.receive(caller, request, true);
  }

  private receive(caller: Caller, request: FastifyRequest, isReimport: boolean): Promise<ScanImported> {
    const limits = { maxBytes: this.settings.maxUploadBytes, optionsType: ScanFields };
    return withUpload(request, limits, (upload) => this.uploads.store(caller, upload, isReimport));
  }
}
