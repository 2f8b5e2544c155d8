import { Module } from '@nestjs/common';
import { DiscoveryModule } from '@nestjs/core';
import { Accounts } from './accounts';
import { ApiKeys } from './api-keys';
import { Callers } from './callers';
import { Gate } from './gate';
import { Links } from './links';
import { RouteList } from './overview';
import { OverviewController } from './overview.controller';
import { UsageLog } from './usage-log';

const shared = [Accounts, ApiKeys, Callers, Gate, Links];

@Module({
  imports: [DiscoveryModule],
  controllers: [OverviewController],
  providers: [...shared, UsageLog, RouteList],
  exports: shared,
})
export class AccessModule {}
