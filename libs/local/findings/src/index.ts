export { FindingsModule } from './findings.module';
export { withFileImporter } from './imports/import-files';
export type { FileImportOptions } from './imports/import-files';
export type { ImportResult } from './imports/import.dto';
