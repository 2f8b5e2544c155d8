export { Compliance } from './compliance/compliance';
export type { Assessment, ControlEvidence } from './compliance/compliance.dto';
export { frameworkNamed } from './compliance/frameworks';
export { MetricsModule } from './metrics.module';
