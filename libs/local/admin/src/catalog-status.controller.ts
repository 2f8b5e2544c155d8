import { Controller, Get, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { GuideCache } from '@trisage/local/cves';
import { AuditLog, type Caller, CurrentCaller } from '@trisage/local/identity';
import { Catalog, SyncScheduler, SyncStatus } from '@trisage/server/catalog';
import { Describe } from '@trisage/server/http';
import { Stats, SyncStarted, SyncState } from './catalog-status.dto';

@ApiTags('System')
@Controller('api')
export class CatalogStatusController {
  constructor(
    private readonly catalog: Catalog,
    private readonly status: SyncStatus,
    private readonly scheduler: SyncScheduler,
    private readonly guides: GuideCache,
    private readonly audit: AuditLog,
  ) {}

  @Get('stats')
  @Describe('Counts what the catalog holds', Stats)
  async stats(@CurrentCaller() caller: Caller): Promise<Stats> {
    const { enriched, ...counts } = await this.catalog.counts();
    const remediations = await this.guides.count(caller.scope);
    return { ...counts, enrichments: enriched, remediations, intel: await this.catalog.freshness() };
  }

  @Get('sync/status')
  @Describe('Shows each sync job and each feed', SyncState)
  async syncStatus(): Promise<SyncState> {
    const jobs = await this.status.jobs();
    return {
      running: Object.values(jobs).some(({ status }) => status === 'running'),
      jobs,
      feeds: await this.status.feeds(),
      intel: await this.catalog.freshness(),
    };
  }

  @Post('sync/trigger')
  @Describe('Starts the daily sync now', SyncStarted, { 429: 'A sync is already running.' })
  async trigger(@CurrentCaller() caller: Caller): Promise<SyncStarted> {
    await this.scheduler.trigger();
    await this.audit.record(caller, { action: 'sync.trigger', subject: 'catalog' });
    return { started: true };
  }
}
