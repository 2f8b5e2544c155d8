import { Controller, Delete, Get, Param, Post, Query, Req } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Estate } from '@trisage/local/estate';
import { type Caller, CurrentCaller, Needs } from '@trisage/local/identity';
import { formats } from '@trisage/scanner-parsers';
import { AcceptsUpload, Describe, IdParams, PageQuery, withUpload } from '@trisage/server/http';
import { Settings } from '@trisage/server/platform';
import type { FastifyRequest } from 'fastify';
import { ImportDetails } from './import-details';
import {
  FormatList,
  ImportDetail,
  ImportDetailQuery,
  ImportPage,
  ImportQuery,
  ImportResult,
  ImportSummary,
  toImportSummary,
  UndoPreview,
} from './import.dto';
import { Importer } from './importer';
import { InventoryPage, PastInventory } from './inventory.dto';

const UPLOAD_REFUSALS = {
  400: 'The file is cut off, malformed or of an unknown format. Nothing was stored. The code `UNMAPPED_CSV` says that it is a table whose columns can be mapped.',
  413: 'The file is too large, as sent or once unzipped, or is over a limit on what it may hold.',
};
const NO_SUCH_IMPORT = { 400: 'The id or a filter is malformed.', 404: 'There is no such import.' };

/** The scanner routes and the asset routes share one store of imports. */
@ApiTags('Imports')
@Controller('api')
export class ImportsController {
  constructor(
    private readonly settings: Settings,
    private readonly importer: Importer,
    private readonly details: ImportDetails,
    private readonly estate: Estate,
  ) {}

  @Post('scanner/import')
  @Needs('import')
  @AcceptsUpload(ImportQuery)
  @Describe("Imports a scanner's report", ImportResult, UPLOAD_REFUSALS)
  importReport(@CurrentCaller() caller: Caller, @Req() request: FastifyRequest): Promise<ImportResult> {
    return this.receive(caller, request, false);
  }

  @Post('assets/import')
  @Needs('import')
  @AcceptsUpload(ImportQuery)
  @Describe("Imports a scanner's report, or an inventory of assets", ImportResult, UPLOAD_REFUSALS)
  importReportOrInventory(
    @CurrentCaller() caller: Caller,
    @Req() request: FastifyRequest,
  ): Promise<ImportResult> {
    return this.receive(caller, request, true);
  }

  @Get('scanner/formats')
  @Needs('import', 'read')
  @Describe('Lists the formats that can be imported', FormatList)
  formats(): FormatList {
    return {
      total: formats.length,
      formats: formats.map(({ id, name, extensions }) => ({ id, name, extensions })),
    };
  }

  @Get(['scanner/imports', 'assets/imports'])
  @Describe('Lists imports', ImportPage)
  async list(@CurrentCaller() caller: Caller, @Query() page: PageQuery): Promise<ImportPage> {
    const { total, imports } = await this.estate.read(caller.scope).imports.page(page);
    return { total, imports: imports.map((stored) => toImportSummary(stored)) };
  }

  @Get('scanner/imports/:id')
  @Describe("Shows an import and the report's items", ImportDetail, NO_SUCH_IMPORT)
  detail(
    @CurrentCaller() caller: Caller,
    @Param() { id }: IdParams,
    @Query() query: ImportDetailQuery,
  ): Promise<ImportDetail> {
    return this.details.of(caller, id, query);
  }

  @Post('scanner/imports/:id/confirm')
  @Needs('triage')
  @Describe('Makes the closures that an import held, or else those that it left in doubt', ImportSummary, {
    ...NO_SUCH_IMPORT,
    400: 'It holds none.',
  })
  async confirm(@CurrentCaller() caller: Caller, @Param() { id }: IdParams): Promise<ImportSummary> {
    return toImportSummary(await this.estate.edit(caller, (edit) => edit.confirmImport(id)));
  }

  @Get('scanner/imports/:id/undo-preview')
  @Needs('admin')
  @Describe(
    "Says what undoing an import would remove, and which of people's work would be lost",
    UndoPreview,
    NO_SUCH_IMPORT,
  )
  previewUndo(@CurrentCaller() caller: Caller, @Param() { id }: IdParams): Promise<UndoPreview> {
    return this.estate.previewUndo(caller, id);
  }

  @Delete(['scanner/imports/:id', 'assets/imports/:id'])
  @Describe('Undoes an import, as if it had never been made', ImportSummary, NO_SUCH_IMPORT)
  async delete(@CurrentCaller() caller: Caller, @Param() { id }: IdParams): Promise<ImportSummary> {
    return toImportSummary({ ...(await this.estate.deleteImport(caller, id)), held: 0, doubted: 0 });
  }

  @Get('assets/inventories')
  @Describe('Lists the inventories that changed assets', InventoryPage)
  inventories(@CurrentCaller() caller: Caller, @Query() page: PageQuery): Promise<InventoryPage> {
    return this.estate.read(caller.scope).imports.inventories(page);
  }

  @Delete('assets/inventories/:id')
  @Needs('triage')
  @Describe('Undoes the latest inventory, and keeps what has been edited since', PastInventory, {
    400: 'A later inventory must be undone first.',
    404: 'There is no such inventory.',
  })
  undoInventory(@CurrentCaller() caller: Caller, @Param() { id }: IdParams): Promise<PastInventory> {
    return this.estate.edit(caller, (edit) => edit.undoInventory(id));
  }

  private receive(caller: Caller, request: FastifyRequest, allowInventory: boolean): Promise<ImportResult> {
    const limits = { maxBytes: this.settings.maxUploadBytes, optionsType: ImportQuery };
    return withUpload(request, limits, (upload) =>
      this.importer.importUpload(caller, upload, allowInventory),
    );
  }
}
