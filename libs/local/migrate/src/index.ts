export { migrate, type MigrateOptions, type MigrationResult, TOOLS } from './migrate';
export { NAMINGS } from './source';
