export { type TriageFilter, TriageList } from './triage-list';
export { TriageItem, TriageQuery, TriageStats } from './triage.dto';
export { TriageModule } from './triage.module';
