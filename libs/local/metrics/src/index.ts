export { Compliance } from './compliance/compliance';
export { type Assessment, type ControlEvidence, frameworkId } from './compliance/compliance.dto';
export { frameworkNamed } from './compliance/frameworks';
export { MetricsModule } from './metrics.module';
