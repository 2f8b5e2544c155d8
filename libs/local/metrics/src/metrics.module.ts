import { Module } from '@nestjs/common';
import { EstateModule } from '@trisage/local/estate';
import { TriageModule } from '@trisage/local/triage';
import { Compliance } from './compliance/compliance';
import { Metrics } from './metrics';
import { MetricsController } from './metrics.controller';

@Module({
  imports: [EstateModule, TriageModule],
  controllers: [MetricsController],
  providers: [Metrics, Compliance],
  exports: [Compliance],
})
export class MetricsModule {}
