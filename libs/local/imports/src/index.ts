export { type FileImportOptions, withFileImporter } from './import-files';
export type { ImportResult } from './import.dto';
export { ImportsModule } from './imports.module';
