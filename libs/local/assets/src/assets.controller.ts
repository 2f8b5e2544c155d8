import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Estate, Updated } from '@trisage/local/estate';
import { type Caller, CurrentCaller, Needs } from '@trisage/local/identity';
import { Describe, IdParams, PageQuery } from '@trisage/server/http';
import { AssetEditor } from './asset-editor';
import {
  Asset,
  AssetPage,
  AssetsQuery,
  AssetStatistics,
  AssetsUpdateBody,
  AssetUpdateBody,
  LineBody,
  MergeBody,
  OwnerRules,
  OwnerRulesBody,
  OwnerRulesResult,
  RiskHostPage,
} from './asset.dto';
import { RiskHosts } from './risk-hosts';

const MALFORMED = { 400: 'A field is missing or malformed.' };
const REFUSALS = { ...MALFORMED, 404: 'There is no such asset.' };

@ApiTags('Assets')
@Controller('api/assets')
export class AssetsController {
  constructor(
    private readonly estate: Estate,
    private readonly editor: AssetEditor,
    private readonly riskHosts: RiskHosts,
  ) {}

  @Get()
  @Describe('Lists assets, riskiest first', AssetPage, MALFORMED)
  list(@CurrentCaller() caller: Caller, @Query() query: AssetsQuery): Promise<AssetPage> {
    return this.estate.read(caller.scope).assets.page(query);
  }

  @Get('stats')
  @Describe('Counts assets and findings', AssetStatistics)
  count(@CurrentCaller() caller: Caller): Promise<AssetStatistics> {
    return this.estate.read(caller.scope).metrics.counts();
  }

  @Get('imports/:id/risk-hosts')
  @Describe("Lists an import's assets with their CVEs' risk signals", RiskHostPage, {
    ...MALFORMED,
    404: 'There is no such import.',
  })
  hostsOfImport(
    @CurrentCaller() caller: Caller,
    @Param() { id }: IdParams,
    @Query() page: PageQuery,
  ): Promise<RiskHostPage> {
    return this.riskHosts.ofImport(caller, id, page);
  }

  @Get('owner-rules')
  @Describe('Lists the rules that give new assets their owner, tags and context', OwnerRules)
  async ownerRules(@CurrentCaller() caller: Caller): Promise<OwnerRules> {
    const rules = await this.estate.read(caller.scope).rules.ownerRules();
    return { total: rules.length, rules };
  }

  @Post('owner-rules')
  @Describe('Replaces the owner rules', OwnerRulesResult, MALFORMED)
  async setOwnerRules(
    @CurrentCaller() caller: Caller,
    @Body() { rules, applyToExisting = false }: OwnerRulesBody,
  ): Promise<OwnerRulesResult> {
    return {
      total: rules.length,
      rules,
      assetsChanged: await this.editor.setOwnerRules(caller, rules, applyToExisting),
    };
  }

  @Get(':id')
  @Describe('Shows an asset', Asset, REFUSALS)
  show(@CurrentCaller() caller: Caller, @Param() { id }: IdParams): Promise<Asset> {
    return this.estate.read(caller.scope).assets.one(id);
  }

  @Post('batch')
  @Needs('triage')
  @Describe('Sets the owner, tags or context of many assets at once', Updated, REFUSALS)
  async updateAll(
    @CurrentCaller() caller: Caller,
    @Body() { ids, ...update }: AssetsUpdateBody,
  ): Promise<Updated> {
    await this.editor.update(caller, ids, update);
    return { updated: new Set(ids).size };
  }

  @Post(':id')
  @Needs('triage')
  @Describe("Sets an asset's owner, tags or context, and re-scores its findings", Asset, REFUSALS)
  async update(
    @CurrentCaller() caller: Caller,
    @Param() { id }: IdParams,
    @Body() update: AssetUpdateBody,
  ): Promise<Asset> {
    await this.editor.update(caller, [id], update);
    return this.estate.readEdited(caller.scope).assets.one(id);
  }

  @Post(':id/merge')
  @Describe('Makes this asset part of another, and returns that one', Asset, REFUSALS)
  async merge(
    @CurrentCaller() caller: Caller,
    @Param() { id }: IdParams,
    @Body() { into }: MergeBody,
  ): Promise<Asset> {
    await this.estate.edit(caller, (edit) => edit.mergeAssets(id, into));
    return this.estate.read(caller.scope).assets.one(into);
  }

  @Post(':id/lines/retire')
  @Describe(
    'Retires a line that is no longer built. What only it showed does not count as fixed',
    Asset,
    REFUSALS,
  )
  async retireLine(
    @CurrentCaller() caller: Caller,
    @Param() { id }: IdParams,
    @Body() { line }: LineBody,
  ): Promise<Asset> {
    await this.estate.edit(caller, (edit) => edit.retireAsset(id, line));
    return this.estate.read(caller.scope).assets.one(id);
  }

  @Post(':id/retire')
  @Describe('Takes an asset out of service. Its findings do not count as fixed', Asset, REFUSALS)
  async retire(@CurrentCaller() caller: Caller, @Param() { id }: IdParams): Promise<Asset> {
    await this.estate.edit(caller, (edit) => edit.retireAsset(id));
    return this.estate.read(caller.scope).assets.one(id);
  }
}
