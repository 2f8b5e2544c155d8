import { Body, Controller, Delete, Get, Param, Post, Req } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type Caller, CurrentCaller, Needs } from '@trisage/local/identity';
import { AcceptsUpload, Describe, IdParams, withUpload } from '@trisage/server/http';
import { Settings } from '@trisage/server/platform';
import type { FastifyRequest } from 'fastify';
import { CsvMappings } from './csv-mappings';
import { CsvSample, ColumnMapping, MappingChanges, MappingList, SampleQuery } from './mapping.dto';
import { sampleCsv } from './sample-csv';

const REFUSALS = {
  400: 'A field is missing or malformed.',
  409: 'Another mapping has that name, or there are too many.',
};
const UNKNOWN = { 404: 'There is no such mapping.' };

@ApiTags('Imports')
@Controller('api/scanner')
export class MappingsController {
  constructor(
    private readonly settings: Settings,
    private readonly mappings: CsvMappings,
  ) {}

  @Post('csv-sample')
  @Needs('triage')
  @AcceptsUpload(SampleQuery)
  @Describe("Shows a CSV file's columns and guesses their meaning. It stores nothing", CsvSample, {
    400: 'The file is no table.',
    413: 'The file is too large.',
  })
  sample(@Req() request: FastifyRequest): Promise<CsvSample> {
    return withUpload(
      request,
      { maxBytes: this.settings.maxUploadBytes, optionsType: SampleQuery },
      sampleCsv,
    );
  }

  @Get('mappings')
  @Needs('import', 'read')
  @Describe("Lists the mappings of CSV files' columns", MappingList)
  async list(): Promise<MappingList> {
    const mappings = await this.mappings.list();
    return { total: mappings.length, mappings };
  }

  @Post('mappings')
  @Needs('triage')
  @Describe('Saves a mapping. `name`, `header` and `columns` are required', ColumnMapping, REFUSALS)
  create(@CurrentCaller() caller: Caller, @Body() given: MappingChanges): Promise<ColumnMapping> {
    return this.mappings.create(caller, given);
  }

  @Post('mappings/:id')
  @Needs('triage')
  @Describe('Replaces the fields that are sent. No finding changes', ColumnMapping, {
    ...REFUSALS,
    ...UNKNOWN,
  })
  update(
    @CurrentCaller() caller: Caller,
    @Param() { id }: IdParams,
    @Body() changes: MappingChanges,
  ): Promise<ColumnMapping> {
    return this.mappings.update(caller, id, changes);
  }

  @Delete('mappings/:id')
  @Needs('triage')
  @Describe('Deletes a mapping. Its imports and findings stay', ColumnMapping, {
    ...UNKNOWN,
    409: 'Some of its findings are open or accepted.',
  })
  delete(@CurrentCaller() caller: Caller, @Param() { id }: IdParams): Promise<ColumnMapping> {
    return this.mappings.delete(caller, id);
  }
}
