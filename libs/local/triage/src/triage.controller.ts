import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type Caller, CurrentCaller, Needs } from '@trisage/local/identity';
import { Describe, IdParams } from '@trisage/server/http';
import { type Addition, TriageEditor } from './triage-editor';
import { TriageList } from './triage-list';
import {
  AddBody,
  BatchBody,
  LARGEST_PAGE,
  TriageAddition,
  TriageDetail,
  TriageItem,
  TriagePage,
  TriageQuery,
  TriageStats,
  UpdateBody,
} from './triage.dto';

const MALFORMED = { 400: 'A field is missing or malformed.' };
const REFUSALS = { ...MALFORMED, 404: 'There is no such item.' };

@ApiTags('Triage')
@Controller('api')
export class TriageController {
  constructor(
    private readonly items: TriageList,
    private readonly editor: TriageEditor,
  ) {}

  @Get('triage')
  @Describe('Lists the triage queue', TriagePage, MALFORMED)
  list(@CurrentCaller() caller: Caller, @Query() query: TriageQuery): Promise<TriagePage> {
    return this.items.page(caller, query);
  }

  @Get('triage/stats')
  @Describe('Counts the items by state', TriageStats)
  stats(@CurrentCaller() caller: Caller): Promise<TriageStats> {
    return this.items.stats(caller);
  }

  @Get('triage/:id')
  @Describe('Shows an item, and who changed what', TriageDetail, REFUSALS)
  detail(@CurrentCaller() caller: Caller, @Param() { id }: IdParams): Promise<TriageDetail> {
    return this.items.detail(caller, id);
  }

  @Post('triage')
  @Needs('triage')
  @Describe('Adds a CVE to the queue, or returns the item that it has', TriageItem, MALFORMED)
  async add(@CurrentCaller() caller: Caller, @Body() { cveId, ...handling }: AddBody): Promise<TriageItem> {
    return this.items.viewOf(await this.editor.addOne(caller, cveId, handling));
  }

  @Post('triage/batch')
  @Needs('triage')
  @Describe('Adds CVEs to the queue, all or none', TriageAddition, MALFORMED)
  async addAll(
    @CurrentCaller() caller: Caller,
    @Body() { cveIds, ...handling }: BatchBody,
  ): Promise<TriageAddition> {
    return this.toAnswer(await this.editor.add(caller, cveIds, handling));
  }

  @Post('triage/:id')
  @Needs('triage')
  @Describe("Sets an item's state, assignee, due date or notes", TriageItem, {
    ...REFUSALS,
    409: 'The notes are no longer previousNotes.',
  })
  async update(
    @CurrentCaller() caller: Caller,
    @Param() { id }: IdParams,
    @Body() update: UpdateBody,
  ): Promise<TriageItem> {
    return this.items.viewOf(await this.editor.update(caller, id, update));
  }

  @Post('scanner/imports/:id/triage')
  @Needs('triage')
  @Describe("Adds an import's untriaged CVEs to the queue", TriageAddition, {
    ...MALFORMED,
    404: 'There is no such import.',
  })
  async addFromImport(@CurrentCaller() caller: Caller, @Param() { id }: IdParams): Promise<TriageAddition> {
    return this.toAnswer(await this.editor.addFromImport(caller, id));
  }

  private async toAnswer({ items, ...counts }: Addition): Promise<TriageAddition> {
    return { total: items.length, ...counts, items: await this.items.viewsOf(items.slice(0, LARGEST_PAGE)) };
  }
}
