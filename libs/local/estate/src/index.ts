export { SeverityCounts, Updated } from './dto/counts.dto';
export { refusalOfFile } from './dto/file-refusal';
export {
  Decision,
  Finding,
  FindingsQuery,
  FIX_SOURCE_HINT,
  OpenFindingsQuery,
  OwnershipQuery,
} from './dto/finding.dto';
export { Estate } from './estate';
export { EstateModule } from './estate.module';
export type { AssetFilter, AssetView } from './reads/asset-reader';
export { type ChangeSummary, type ChangeView, USUAL_DAYS_BACK } from './reads/change-reader';
export { CHANGE_TYPES, type ChangeType } from './reads/change-types';
export type { EstateCounts } from './reads/estate-counts';
export type { EstateReader } from './reads/estate-reader';
export type { FindingDetailView } from './reads/finding-reader';
export type { FindingSummary } from './reads/finding-summaries';
export type { ImportedItem } from './reads/import-reader';
export { CRITICAL_DAYS, MOST_LISTED, type RemediationRecord } from './reads/remediation-record';
export type { ScanEntry, ScanHistory } from './reads/summaries/scan-records';
export { countsBy, isUnfiltered, type MetricsFilter, type Tallies } from './reads/tallies';
export type { Ownership } from './tables/finding-filter';
export type { StoredImport } from './tables/imports.table';
export { auditOfSettings } from './writes/asset-audit';
export type { Revision } from './writes/edit';
export type { Progress } from './ledger/open-changes';
export type { EstateEdit, ShortEdit } from './writes/estate-edit';
export type { ImportOptions } from './writes/record-report';
export { ROLE_TO_DECIDE } from './writes/role-to-decide';
export const USER_TABLES = ['scan_import_row', 'asset_row'];
