export { backUp } from './back-up';
export type { BackupSummary } from './backup-format';
export { restore, type RestoreOptions } from './restore';
