import { Module } from '@nestjs/common';
import { FindingsModule } from '@trisage/local/findings';
import { TriageModule } from '@trisage/local/triage';
import { Compliance } from './compliance/compliance';
import { Heatmap } from './heatmap';
import { Metrics } from './metrics';
import { MetricsController } from './metrics.controller';

@Module({
  imports: [FindingsModule, TriageModule],
  controllers: [MetricsController],
  providers: [Metrics, Heatmap, Compliance],
  exports: [Metrics, Heatmap, Compliance],
})
export class MetricsModule {}
