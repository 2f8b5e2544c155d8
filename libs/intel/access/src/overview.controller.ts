import { Controller, Get } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { DATA_NOTICE } from '@trisage/server/catalog';
import { Describe, Routes } from '@trisage/server/http';
import { Clock } from '@trisage/server/platform';
import { CurrentCaller, RequiresReadKey, RequiresSession } from './access-rules';
import type { Caller } from './callers';
import { Gate } from './gate';
import { Links } from './links';
import { publicRoutes } from './overview';
import { AccountUsage, finite, Overview, toTierOffer } from './overview.dto';
import { TIERS } from './tiers';
import { UsageLog } from './usage-log';

@ApiTags('Tiers and usage')
@Controller()
export class OverviewController {
  constructor(
    private readonly clock: Clock,
    private readonly routes: Routes,
    private readonly links: Links,
    private readonly gate: Gate,
    private readonly usageLog: UsageLog,
  ) {}

  @Get('v1')
  @Describe('Lists the routes and the tiers', Overview)
  overview(): Overview {
    return {
      routes: publicRoutes(this.routes.document()),
      tiers: TIERS.map(toTierOffer),
      upgrade_url: this.links.upgrade(),
      notice: DATA_NOTICE,
    };
  }

  @Get('v1/usage')
  @RequiresReadKey()
  @Describe("Shows the account's limits and its calls", AccountUsage)
  async usage(@CurrentCaller() { accountId, tier, limits }: Caller): Promise<AccountUsage> {
    const { dayCalls, dayRecords } = await this.gate.usageOf({ accountId, scope: 'read' });
    const website = await this.gate.usageOf({ accountId, scope: 'session' });
    const today = {
      day: this.clock.today(),
      used: dayCalls,
      limit_per_day: limits.perDay,
      list_records_used: dayRecords,
      list_records_per_day: finite(limits.recordsPerDay),
      website_lookups_used: website.dayCalls,
      website_lookups_per_day: limits.websiteLookupsPerDay,
    };
    return { tier, rate_per_min: limits.perMinute, today, usage: await this.usageLog.of(accountId) };
  }

  @Get('account/usage')
  @RequiresSession()
  @Describe('The same, for a signed-in browser', AccountUsage)
  ownUsage(@CurrentCaller() caller: Caller): Promise<AccountUsage> {
    return this.usage(caller);
  }
}
