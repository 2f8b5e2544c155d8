export { type FileImportOptions, type ImportFile, withFileImporter } from './import-files';
export type { ImportResult } from './import.dto';
export { ImportsModule } from './imports.module';
