import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Needs } from '@trisage/local/admin';
import { Describe, IdParams, PageQuery } from '@trisage/server/http';
import { Updated } from '../editing/updated.dto';
import { AssetEditor } from './asset-editor';
import { AssetList } from './asset-list';
import { AssetStats } from './asset-stats';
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
    private readonly assets: AssetList,
    private readonly editor: AssetEditor,
    private readonly stats: AssetStats,
    private readonly riskHosts: RiskHosts,
  ) {}

  @Get()
  @Describe('Lists assets, riskiest first', AssetPage, MALFORMED)
  list(@Query() query: AssetsQuery): Promise<AssetPage> {
    return this.assets.page(query);
  }

  @Get('stats')
  @Describe('Counts assets and findings', AssetStatistics)
  count(): Promise<AssetStatistics> {
    return this.stats.count();
  }

  @Get('imports/:id/risk-hosts')
  @Describe("Lists an import's assets with their CVEs' risk signals", RiskHostPage, {
    ...MALFORMED,
    404: 'There is no such import.',
  })
  hostsOfImport(@Param() { id }: IdParams, @Query() page: PageQuery): Promise<RiskHostPage> {
    return this.riskHosts.ofImport(id, page);
  }

  @Get('owner-rules')
  @Describe('Lists the rules that give new assets their owner, tags and context', OwnerRules)
  async ownerRules(): Promise<OwnerRules> {
    const rules = await this.editor.ownerRules();
    return { total: rules.length, rules };
  }

  @Post('owner-rules')
  @Describe('Replaces the owner rules', OwnerRulesResult, MALFORMED)
  async setOwnerRules(@Body() { rules, applyToExisting = false }: OwnerRulesBody): Promise<OwnerRulesResult> {
    return {
      total: rules.length,
      rules,
      assetsChanged: await this.editor.setOwnerRules(rules, applyToExisting),
    };
  }

  @Get(':id')
  @Describe('Shows an asset', Asset, REFUSALS)
  show(@Param() { id }: IdParams): Promise<Asset> {
    return this.assets.one(id);
  }

  @Post('batch')
  @Needs('triage')
  @Describe('Sets the owner, tags or context of many assets at once', Updated, REFUSALS)
  async updateAll(@Body() { ids, ...update }: AssetsUpdateBody): Promise<Updated> {
    await this.editor.update(ids, update);
    return { updated: new Set(ids).size };
  }

  @Post(':id')
  @Needs('triage')
  @Describe("Sets an asset's owner, tags or context, and re-scores its findings", Asset, REFUSALS)
  async update(@Param() { id }: IdParams, @Body() update: AssetUpdateBody): Promise<Asset> {
    await this.editor.update([id], update);
    return this.assets.one(id);
  }

  @Post(':id/merge')
  @Describe('Makes this asset part of another, and returns that one', Asset, REFUSALS)
  async merge(@Param() { id }: IdParams, @Body() { into }: MergeBody): Promise<Asset> {
    await this.editor.merge(id, into);
    return this.assets.one(into);
  }

  @Post(':id/lines/retire')
  @Describe(
    'Retires a line that is no longer built. What only it showed does not count as fixed',
    Asset,
    REFUSALS,
  )
  async retireLine(@Param() { id }: IdParams, @Body() { line }: LineBody): Promise<Asset> {
    await this.editor.retire(id, line);
    return this.assets.one(id);
  }

  @Post(':id/retire')
  @Describe('Takes an asset out of service. Its findings do not count as fixed', Asset, REFUSALS)
  async retire(@Param() { id }: IdParams): Promise<Asset> {
    await this.editor.retire(id);
    return this.assets.one(id);
  }
}
