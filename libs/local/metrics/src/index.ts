export { Compliance } from './compliance/compliance';
export type { Assessment, ComplianceQuery, ControlEvidence } from './compliance/compliance.dto';
export { frameworkNamed } from './compliance/frameworks';
export { Heatmap } from './heatmap';
export { type DayRange, LONGEST_BURNDOWN_DAYS, Metrics } from './metrics';
export type {
  AssetHeat,
  Burndown,
  BurndownDay,
  Dashboard,
  Kpis,
  MetricsSummary,
  SlaFigures,
} from './metrics.dto';
export { MetricsModule } from './metrics.module';
export type { MetricsFilter } from './tallies';
