import { Module } from '@nestjs/common';
import { Accounts } from './accounts';
import { ApiKeys } from './api-keys';
import { Callers } from './callers';
import { Gate } from './gate';
import { Links } from './links';
import { OverviewController } from './overview.controller';
import { UsageLog } from './usage-log';

const shared = [Accounts, ApiKeys, Callers, Gate, Links];

@Module({
  controllers: [OverviewController],
  providers: [...shared, UsageLog],
  exports: shared,
})
export class AccessModule {}
