export { type FileImportOptions, type ImportFile, withFileImporter } from './import-files';
export type { ImportResult } from './import.dto';
export { Importer } from './importer';
export { ImportsModule } from './imports.module';
export { formatOfScanType } from './defectdojo/scan-types';
export { targetOf as targetOfTest } from './defectdojo/scan-uploads';
