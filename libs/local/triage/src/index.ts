export { TriageList } from './triage-list';
export { type TriageFilter, TriageItem, TriageQuery, TriageStats } from './triage.dto';
export { TriageModule } from './triage.module';
export { TRIAGE_STATUSES, type TriageStatus } from './states';
export { type StateChange, TriageLog } from './triage-log';
