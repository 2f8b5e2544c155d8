import { Controller, Get, Param, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Estate } from '@trisage/local/estate';
import { type Caller, CurrentCaller } from '@trisage/local/identity';
import { Describe } from '@trisage/server/http';
import { Compliance } from './compliance/compliance';
import { Assessment, ComplianceQuery, FrameworkList, FrameworkParams } from './compliance/compliance.dto';
import { HEATMAP_ASSETS, heatmapOf } from './heatmap';
import { Metrics } from './metrics';
import {
  AssetHeatmap,
  Burndown,
  BurndownQuery,
  Dashboard,
  HeatmapQuery,
  MetricsQuery,
  MetricsSummary,
} from './metrics.dto';

const MALFORMED = { 400: 'A filter is malformed.' };

@ApiTags('Metrics')
@Controller('api/metrics')
export class MetricsController {
  constructor(
    private readonly metrics: Metrics,
    private readonly estate: Estate,
    private readonly compliance: Compliance,
  ) {}

  @Get('summary')
  @Describe('Gives the key figures of your findings', MetricsSummary, MALFORMED)
  summary(@CurrentCaller() caller: Caller, @Query() filter: MetricsQuery): Promise<MetricsSummary> {
    return this.metrics.summary(caller, filter);
  }

  @Get('dashboard')
  @Describe('Gives the key figures, top risks, trends and deadlines', Dashboard, MALFORMED)
  dashboard(@CurrentCaller() caller: Caller, @Query() filter: MetricsQuery): Promise<Dashboard> {
    return this.metrics.dashboard(caller, filter);
  }

  @Get('burndown')
  @Describe('Counts the findings found, fixed and open, day by day', Burndown, MALFORMED)
  burndown(@CurrentCaller() caller: Caller, @Query() query: BurndownQuery): Promise<Burndown> {
    return this.metrics.burndown(caller, query);
  }

  @Get('heatmap')
  @Describe(`Lists the ${HEATMAP_ASSETS} riskiest assets, with what to do on each`, AssetHeatmap, MALFORMED)
  heatmap(@CurrentCaller() caller: Caller, @Query() filter: HeatmapQuery): Promise<AssetHeatmap> {
    return heatmapOf(this.estate.read(caller.scope), filter);
  }

  @Get('compliance')
  @Describe('Lists the frameworks for which there is evidence', FrameworkList)
  frameworks(): FrameworkList {
    return this.compliance.frameworks();
  }

  @Get('compliance/:framework')
  @Describe("Gives the evidence for a framework's controls over a period", Assessment, {
    400: 'The framework is unknown, or a filter is malformed.',
  })
  assess(
    @CurrentCaller() caller: Caller,
    @Param() { framework }: FrameworkParams,
    @Query() query: ComplianceQuery,
  ): Promise<Assessment> {
    return this.compliance.assess(caller, framework, query);
  }
}
